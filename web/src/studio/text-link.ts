// Keeps a text field and the core's copy of its text in step.

export interface TextLink {
  /** The person changed the field. */
  push(text: string): Promise<void>;
  /** The core's copy may have changed. */
  pull(): void;
}

interface Ends {
  read(): string;
  write(text: string): Promise<void>;
  show(text: string): void;
}

/** While keystrokes are on their way to the core, its copy is older than the field and is not shown. */
export function linkText({ read, write, show }: Ends): TextLink {
  let unanswered = 0;
  let refused = false;
  const pull = () => {
    if (unanswered === 0 && !refused) show(read());
  };
  return {
    pull,
    async push(text) {
      unanswered++;
      try {
        await write(text);
        refused = false;
      } catch (error) {
        // The field now holds the only copy.
        refused = true;
        throw error;
      } finally {
        unanswered--;
      }
      pull();
    },
  };
}
