import { solid } from "./studio.mjs";

/** Opens a notebook that holds this `[{role, text}]`. */
export const importConversation = (page, transcript) =>
  page.evaluate(
    (file) => window.aesel.importNotebook(file),
    JSON.stringify({
      format: "aesel-notebook",
      schema: 1,
      medium: "piece",
      title: "Imported",
      source: solid(9, 9, 9),
      revisions: [{ version: 1, source: solid(9, 9, 9) }],
      transcript,
    }),
  );

export const longTranscript = (length) =>
  Array.from({ length }, (_, n) =>
    n % 2
      ? { role: "assistant", text: `Reply ${n} has **weight**.\n\n- a\n- b\n\n\`\`\`js\nwipe(${n});\n\`\`\`` }
      : { role: "user", text: `Prompt ${n}.` },
  );
