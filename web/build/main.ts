// Builds the studio into web/dist.
import { join } from "node:path";
import { nameCompanions } from "./bundle.ts";
import { buildCore } from "./core.ts";
import { buildFrame } from "./frame.ts";
import { webDir } from "./output.ts";
import { buildSite } from "./site.ts";

await buildSite(nameCompanions(buildCore(), await buildFrame()), join(webDir, "dist"));
