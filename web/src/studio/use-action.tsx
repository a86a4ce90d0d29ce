import { useState } from "preact/hooks";

/** For forms and sheets, which show a command's failure beside its control. */
export function useAction() {
  const [pending, setPending] = useState(false);
  const [message, setMessage] = useState("");

  async function run(command: () => Promise<unknown>) {
    setPending(true);
    setMessage("");
    try {
      await command();
    } catch (error) {
      setMessage((error as Error).message);
    } finally {
      setPending(false);
    }
  }

  /** A submit handler for a form with one field. */
  const submit = (command: (value: string) => Promise<unknown>) => (event: Event) => {
    event.preventDefault();
    const { value } = (event.currentTarget as HTMLFormElement).elements[0] as HTMLInputElement;
    run(() => command(value));
  };

  return { run, submit, pending, problem: <ProblemLine message={message} /> };
}

export function ProblemLine({ message }: { message?: string | null }) {
  return message ? (
    <p class="bad small" role="alert">
      {message}
    </p>
  ) : null;
}
