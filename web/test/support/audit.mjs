import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";

const looks = [
  { colorScheme: "light", width: 360, height: 740 },
  { colorScheme: "dark", width: 1280, height: 800 },
];

/**
 * Checks what is on screen, light and narrow, then dark and wide: axe-core finds nothing serious, and
 * nothing sticks out sideways. With AESEL_SCREENSHOTS set to a folder, it leaves a picture of each there.
 */
export async function audit(page, name) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  await page.mouse.move(0, 0);
  for (const { colorScheme, width, height } of looks) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height });
    // The sandboxed frame holds the piece, which is its maker's.
    const { violations } = await page.evaluate(() =>
      window.axe.run({ iframes: false, resultTypes: ["violations"] }),
    );
    const folder = process.env.AESEL_SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`) });
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
    const cutOff = await page.evaluate(() =>
      [...document.querySelectorAll("button, a, input, select, textarea, p")]
        .filter((shown) => shown.getBoundingClientRect().right > innerWidth)
        .map((shown) => `cut off: ${shown.outerHTML.slice(0, 80)}`),
    );
    assert.deepEqual([...serious, ...cutOff], [], `${name}, ${colorScheme}`);
  }
}
