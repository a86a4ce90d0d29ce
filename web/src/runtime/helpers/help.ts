import { randomBelow } from "../values.ts";

const oneOf = <T>(items: T[]) => items[randomBelow(items.length)];

export const choose = (...items: unknown[]) => oneOf(items);
export const any = (source: object) => oneOf(Object.values(source));
export const anyKey = (source: object) => oneOf(Object.keys(source));
export const flip = () => Math.random() < 0.5;

export function repeat<T>(times: number, make: (index: number) => T): T[] {
  const results = [];
  for (let i = 0; i < Math.floor(times); i++) results.push(make(i));
  return results;
}

export function each(source: object, visit: (value: unknown, key: string) => void): void {
  for (const [key, value] of Object.entries(source)) visit(value, key);
}

export function every(target: Record<string, unknown>, value: unknown): void {
  for (const key of Object.keys(target)) target[key] = value;
}

export function shuffleInPlace<T>(items: T[]): T[] {
  for (let i = items.length - 1; i > 0; i--) {
    const other = randomBelow(i + 1);
    [items[i], items[other]] = [items[other], items[i]];
  }
  return items;
}
