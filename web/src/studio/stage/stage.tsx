// The running piece, with what is known about it and its controls.
import { useRef, useState } from "preact/hooks";
import type { Preview } from "../../preview/host.ts";
import { IconButton } from "../../ui/icon.tsx";
import { saveFile, saveSource } from "../files.ts";
import { Mount } from "../mount.tsx";
import { useStudio } from "../studio-context.ts";
import { Console } from "./console.tsx";
import { FrameNotes, PreviewStatus } from "./evidence.tsx";
import { PublicLink } from "./public-link.tsx";

export function Stage({ preview, canvas }: { preview: Preview; canvas: HTMLElement }) {
  const { session, state, attempt } = useStudio();
  const { notebook } = state;
  const paused = state.preview.status === "paused";
  const frame = useRef<HTMLDivElement>(null);
  const [muted, setMuted] = useState(false);
  const [consoleOpen, setConsoleOpen] = useState(false);

  async function savePicture() {
    const { png, revision } = await session.capture();
    if (!png) throw new Error("There is no certified frame to save: this revision has not rendered.");
    const bytes = Uint8Array.from(atob(png), (character) => character.charCodeAt(0));
    saveFile(`${notebook?.slug}-r${revision}.png`, bytes, "image/png");
  }

  async function fillScreen() {
    await frame.current?.requestFullscreen();
    preview.focus();
  }

  function toggleMuted() {
    preview.setMuted(!muted);
    setMuted(!muted);
  }

  return (
    <section class="stage" aria-label="Piece">
      <PublicLink />
      <div class="frame" ref={frame}>
        <Mount node={canvas} />
        {notebook && <FrameNotes />}
      </div>
      <div class="ledge row">
        <PreviewStatus />
        <fieldset class="controls" aria-label="Preview controls" disabled={!notebook}>
          <IconButton
            icon={paused ? "play" : "pause"}
            label={paused ? "Run" : "Pause"}
            onClick={() => attempt(() => session.setPaused(!paused))}
          />
          <IconButton
            icon="restart"
            label="Restart"
            onClick={() => attempt(() => session.restartPreview())}
          />
          <IconButton icon={muted ? "muted" : "sound"} label="Mute" pressed={muted} onClick={toggleMuted} />
          <IconButton
            icon="console"
            label="Console"
            pressed={consoleOpen}
            onClick={() => setConsoleOpen(!consoleOpen)}
          />
          <IconButton icon="picture" label="Save a certified PNG" onClick={() => attempt(savePicture)} />
          <IconButton
            icon="download"
            label="Download the source"
            onClick={() => notebook && saveSource(notebook.slug, notebook.draft ?? notebook.source)}
          />
          {document.fullscreenEnabled && (
            <IconButton icon="expand" label="Full screen" onClick={() => attempt(fillScreen)} />
          )}
        </fieldset>
      </div>
      {consoleOpen && <Console events={state.preview.console} />}
    </section>
  );
}
