// Writes built files, each beside its brotli and gzip forms.
import { createHash } from "node:crypto";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { brotliCompress, constants, gzip } from "node:zlib";

export const webDir = fileURLToPath(new URL("..", import.meta.url));
export const cacheDir = join(webDir, "node_modules/.cache/aesel");

// The densest brotli takes many seconds on the core, which is too slow for an edit-and-try loop.
const brotliQuality = process.env.AESEL_QUICK_BUILD ? 1 : constants.BROTLI_MAX_QUALITY;

export const fingerprint = (content: Uint8Array | string): string =>
  createHash("sha256").update(content).digest("hex").slice(0, 12);

export async function writeInto(path: string, content: Uint8Array | string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, content);
}

async function cachedBrotli(content: Uint8Array | string): Promise<Uint8Array> {
  const path = join(cacheDir, `${fingerprint(content)}-${brotliQuality}.br`);
  const cached = await readFile(path).catch(() => null);
  if (cached) return cached;
  const packed = await promisify(brotliCompress)(content, {
    params: {
      [constants.BROTLI_PARAM_QUALITY]: brotliQuality,
      [constants.BROTLI_PARAM_LGWIN]: constants.BROTLI_MAX_WINDOW_BITS,
    },
  });
  await writeInto(`${path}.part`, packed);
  await rename(`${path}.part`, path);
  return packed;
}

export async function writeCompressed(path: string, content: Uint8Array | string): Promise<void> {
  await Promise.all([
    writeInto(path, content),
    cachedBrotli(content).then((packed) => writeInto(`${path}.br`, packed)),
    promisify(gzip)(content).then((packed) => writeInto(`${path}.gz`, packed)),
  ]);
}
