// A Messages endpoint on loopback that plays the replies a test gives it.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const say = (text) => ({ text });
export const write = (source, note) => ({ tool: "write_piece", input: { source, note } });
export const edit = (search, replace) => ({ tool: "edit_piece", input: { edits: [{ search, replace }] } });

let toolCalls = 0;

/** `parts` are strings, or promises that hold the stream open until they resolve. */
async function playBlock(send, index, step) {
  const [content_block, type, field, parts] = step.tool
    ? [
        { type: "tool_use", id: `toolu_${++toolCalls}`, name: step.tool, input: {} },
        "input_json_delta",
        "partial_json",
        step.parts ?? JSON.stringify(step.input).match(/.{1,64}/gsu),
      ]
    : [{ type: "text", text: "" }, "text_delta", "text", step.parts ?? step.text.match(/.{1,20}/gsu)];
  send("content_block_start", { index, content_block });
  for (const part of parts) {
    if (typeof part === "string") send("content_block_delta", { index, delta: { type, [field]: part } });
    else await part;
  }
  send("content_block_stop", { index });
}

/** Each `reply(...blocks)` answers one request, in order. With none queued, it says "Done." */
export async function startModel() {
  const queue = [];
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push(body);
    const steps = queue.shift() ?? [say("Done.")];
    const send = (type, rest) =>
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`);
    response.writeHead(200, { "content-type": "text/event-stream" });
    send("message_start", {
      message: { role: "assistant", model: body.model, usage: { input_tokens: 1000 } },
    });
    for (const [index, step] of steps.entries()) await playBlock(send, index, step);
    const stop_reason = steps.some((step) => step.tool) ? "tool_use" : "end_turn";
    send("message_delta", { delta: { stop_reason }, usage: { output_tokens: 200 } });
    send("message_stop");
    response.end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    reply: (...steps) => queue.push(steps),
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
