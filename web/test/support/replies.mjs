// Made-up replies of any length, for tests and benchmarks.

const sentence = (n) =>
  `Ring ${n} now drifts **a little slower**, and \`speed\` sets its *pace*, as [the notes](https://example.com/${n}) say. `;
const codeLine = (n) => `  ink("pink", ${n % 255}).circle(x + ${n}, y, radius * 0.5, true); // ring ${n}\n`;
const item = (n) => `- **Ring ${n}** fades as \`life\` runs down\n`;
const row = (n) => `| \`ring${n}\` | ${n * 3} | drifts *slowly* |\n`;
const tableHead = "| Name | Radius | Motion |\n|---|--:|---|\n";
const times = (count, part, n) => Array.from({ length: count }, (_, i) => part(n * count + i)).join("");

const section = (n) =>
  `## Step ${n}\n\n${times(3, sentence, n)}\n\n${times(4, item, n)}\n` +
  `\`\`\`js\nexport function paint({ ink }) {\n${times(6, codeLine, n)}}\n\`\`\`\n\n` +
  `${tableHead}${times(3, row, n)}\n> ${sentence(n)}\n\n`;

/** For each shape of reply, how it starts and what it repeats. */
const shapes = {
  mixed: ["", section],
  fence: ["```js\n", codeLine],
  list: ["", item],
  table: [tableHead, row],
  paragraph: ["", sentence],
};

export const shapeNames = Object.keys(shapes);

export function reply(shape, length) {
  let [text, part] = shapes[shape];
  for (let n = 0; text.length < length; n++) text += part(n);
  return text.slice(0, length);
}
