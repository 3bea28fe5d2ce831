import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const DUMMY_KEY = "sk-ant-dummy-0123456789";

export const say = (text, stop = "end_turn") => ({ blocks: [{ type: "text", text }], stop });
export const use = (...calls) => ({
  blocks: calls.map(([name, input]) => ({ type: "tool_use", name, input })),
  stop: "tool_use",
});
export const refuse = (status, type) => ({ status, type });

/** The Messages API on loopback. `replyTo` is given each request's body, and its number from 0. */
export async function mockAnthropic(replyTo) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.method !== "POST" || !/^\/v1\/messages(\?|$)/.test(request.url)) {
      response.writeHead(404).end();
      return;
    }
    const body = await json(request);
    const { authorization, "x-api-key": key = authorization?.replace("Bearer ", "") } =
      request.headers;
    requests.push({ ...body, key });
    const reply = replyTo(body, requests.length - 1);
    if (reply.status) {
      response.writeHead(reply.status, {
        "content-type": "application/json",
        "retry-after-ms": "1",
      });
      response.end(
        JSON.stringify({ type: "error", error: { type: reply.type, message: reply.type } }),
      );
      return;
    }
    response.writeHead(200, { "content-type": "text/event-stream", "retry-after-ms": "1" });
    for (const event of eventsOf(reply, body.model, requests.length)) {
      // With `until`, a reply stalls after its words. With `endsEarly`, it ends there.
      if (event.type === "content_block_stop") await reply.until;
      if (event.type === "content_block_stop" && reply.endsEarly) break;
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const ANTHROPIC_BASE_URL = `http://127.0.0.1:${server.address().port}`;
  return { requests, env: { ANTHROPIC_BASE_URL, ANTHROPIC_API_KEY: DUMMY_KEY } };
}

function* eventsOf({ blocks, stop, breaksWith }, model, serial) {
  const usage = { input_tokens: 100, output_tokens: 0 };
  const message = {
    id: `msg_${serial}`,
    type: "message",
    role: "assistant",
    model,
    content: [],
    usage,
  };
  yield { type: "message_start", message };
  if (breaksWith) {
    yield { type: "error", error: { type: breaksWith, message: breaksWith } };
    return;
  }
  for (const [index, block] of blocks.entries()) {
    const isText = block.type === "text";
    const opening = isText ? { text: "" } : { id: `toolu_${serial}_${index}`, input: {} };
    const delta = isText
      ? { type: "text_delta", text: block.text }
      : { type: "input_json_delta", partial_json: block.json ?? JSON.stringify(block.input) };
    yield { type: "content_block_start", index, content_block: { ...block, ...opening } };
    yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index };
  }
  yield { type: "message_delta", delta: { stop_reason: stop }, usage: { output_tokens: 20 } };
  yield { type: "message_stop" };
}

/** What the tools answered, in the request that follows their calls. */
export function toolResultsIn({ messages }) {
  return messages
    .flatMap(({ content }) => (Array.isArray(content) ? content : []))
    .filter(({ type }) => type === "tool_result")
    .map(({ content, is_error }) => ({
      text: typeof content === "string" ? content : content.map(({ text }) => text).join(""),
      isError: is_error === true,
    }));
}
