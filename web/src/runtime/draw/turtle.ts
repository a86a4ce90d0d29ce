import type { PixelBuffer } from "../types.ts";
import { direction, isObject, numberOr, pairOf, wrap } from "../values.ts";

type Line = (x0: number, y0: number, x1: number, y1: number) => unknown;

/** The turtle moves at once, so that a piece can read where it is. Only its lines are queued. */
export function createTurtle<Chain extends object>(screen: PixelBuffer, line: Line, chain: Chain) {
  let place: { x: number; y: number } | undefined;
  let heading = 0;
  let isDown = false;
  const centre = () => ({ x: screen.width / 2, y: screen.height / 2 });

  function moveTo(x: number, y: number) {
    const from = place ?? centre();
    if (isDown) line(from.x, from.y, x, y);
    place = { x: wrap(x, screen.width), y: wrap(y, screen.height) };
    // Both a position and a link in a drawing chain.
    return { __proto__: chain, ...place };
  }

  function face(degrees?: unknown) {
    heading = wrap(numberOr(degrees, 0), 360);
    return chain;
  }

  function setPen(down: boolean) {
    isDown = down;
    return chain;
  }

  return {
    face,
    left: (degrees?: unknown) => face(heading - numberOr(degrees, 1)),
    right: (degrees?: unknown) => face(heading + numberOr(degrees, 1)),
    down: () => setPen(true),
    up: () => setPen(false),
    goto(...args: unknown[]) {
      const [x, y] = isObject(args[0]) ? pairOf(args[0]) : args;
      return moveTo(numberOr(x, centre().x), numberOr(y, centre().y));
    },
    crawl(steps?: unknown) {
      const [from, distance, [dx, dy]] = [place ?? centre(), numberOr(steps, 1), direction(heading)];
      return moveTo(from.x + dx * distance, from.y + dy * distance);
    },
  };
}
