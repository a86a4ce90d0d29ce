// Turns web/dist into files that deploy apart from the server, in the folder that the first argument names.
import { cp, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { webDir, writeInto } from "./output.ts";

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("usage: static.ts FOLDER");
const dist = join(webDir, "dist");

// The server's own policy, but for connections: the site, its issuer and its uploads may be anywhere.
const policy = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data: blob:",
  "font-src 'self'",
  "frame-src 'self'",
  "base-uri 'none'",
  "form-action 'self'",
  "connect-src 'self' https: http://127.0.0.1:* http://localhost:*",
].join("; ");

const settings = `
    <!-- The server's origin, such as https://aesel.example. -->
    <meta name="aesel-site" content="" />
    <!-- Only for a server with no /api/config: its issuer's origin, and this page's client there. -->
    <meta name="aesel-issuer" content="" />
    <meta name="aesel-client-id" content="" />
    <meta name="aesel-audience" content="" />

    <meta http-equiv="Content-Security-Policy" content="${policy}" />
    <meta name="referrer" content="no-referrer" />`;

/** The manual's section on these files, as a page of its own. */
async function readme(): Promise<string> {
  const sections = (await readFile(join(webDir, "../docs/embedding.md"), "utf8")).split(/^## /m);
  const section = sections.find((each) => each.startsWith("Another site"));
  if (!section) throw new Error('docs/embedding.md has no section "Another site"');
  return section.replace("Another site", "# Aesel's studio as static files");
}

const page = await readFile(join(dist, "index.html"), "utf8");
const { viewer } = JSON.parse(await readFile(join(dist, "manifest.json"), "utf8"));
const isViewers = (path: string) =>
  [viewer.script, viewer.style].some((own) => own && path.startsWith(join(dist, own)));

await rm(folder, { recursive: true, force: true });
await cp(join(dist, "assets"), join(folder, "assets"), {
  recursive: true,
  filter: (path) => !isViewers(path),
});
// The page has no compressed twins, which would hide the operator's edit.
await writeInto(join(folder, "index.html"), page.replace(/<meta charset[^>]*>/, `$&${settings}`));
await writeInto(join(folder, "README.md"), await readme());
