import type { ConsoleEvent } from "../../preview/port.ts";
import { describeEvent } from "../../ui/format.ts";

export function Console({ events }: { events: ConsoleEvent[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section class="console" aria-label="Console" tabIndex={0}>
      <div class="source">
        {events.length === 0 && <p class="muted">Nothing logged yet.</p>}
        {events.map((event, index) => (
          <p key={index} data-level={event.level}>
            {describeEvent(event)}
          </p>
        ))}
      </div>
    </section>
  );
}
