// A name that the API lacks reads as undefined, so a piece may destructure it or test for it.
// The reads are remembered, to explain the TypeError that follows if the piece goes on to use it.

const readByTheLanguage = new Set(["then", "toJSON"]);
const aboutUndefined = /undefined|is not (a function|a constructor|iterable)/;
const MOST_REMEMBERED = 50;

const lastPart = (name: string) => name.slice(name.lastIndexOf(".") + 1);

export class MissingNames {
  private readonly asked = new Set<string>();
  private readonly unpacked = new Set<string>();
  private readonly hookSources: string[] = [];

  /** Notes names taken apart as in `{ net: { preload } }`, which would throw on undefined. */
  readHook(source: string): void {
    this.hookSources.push(source);
    for (const match of source.matchAll(/\b(\w+)\s*:\s*\{/g)) this.unpacked.add(match[1]);
  }

  /** The trap is on the prototype, so names that exist are read at full speed. */
  watch<T extends object>(members: T, prefix = ""): T {
    const trap = new Proxy(
      {},
      {
        get: (target, key, receiver) =>
          typeof key === "symbol" || key in target || readByTheLanguage.has(key)
            ? Reflect.get(target, key, receiver)
            : this.standIn(prefix, key),
      },
    );
    return Object.setPrototypeOf(members, trap);
  }

  /** Adds the missing names to an error that one of them may have caused. Its stack is kept. */
  explain(error: unknown): void {
    if (!(error instanceof TypeError) || !aboutUndefined.test(error.message)) return;
    const words = new Set(error.message.split(/\W+/));
    const named = [...this.asked].filter((name) => words.has(lastPart(name)));
    const suspects = named.length > 0 ? named : [...this.asked].filter((name) => !this.isOnlyListed(name));
    if (suspects.length === 0) return;
    const hint = `The piece asks for ${suspects.join(", ")}, which this runtime does not have`;
    // Assigning would throw if the piece froze its error.
    Reflect.set(error, "message", `${error.message}. ${hint}`);
  }

  /** Whether the hooks that mention a name do so once, in a list such as `{ ink, net }`. */
  private isOnlyListed(name: string): boolean {
    const mentions = this.hookSources
      .map((source) => [...source.matchAll(/(\w+)\s*([,}]?)/g)].filter(([, word]) => word === lastPart(name)))
      .filter((found) => found.length > 0);
    return mentions.length > 0 && mentions.every((found) => found.length === 1 && found[0][2] !== "");
  }

  private standIn(prefix: string, key: string): object | undefined {
    if (this.unpacked.has(key)) return this.watch({}, `${prefix}${key}.`);
    if (this.asked.size < MOST_REMEMBERED) this.asked.add(prefix + key);
    return undefined;
  }
}
