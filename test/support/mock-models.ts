// OpenAI's Responses API and the Gemini API on loopback. A reply is `{ text }`, `{ calls }`,
// a list of names and arguments, or `{ status }`. `replyTo` is given each request's body.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

export const DUMMY_KEY = "dummy-key-0123456789";

async function serve(path, replyTo, eventsOf) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.method !== "POST" || !path.test(request.url)) return response.writeHead(404).end();
    const { authorization, "x-goog-api-key": key = authorization?.replace("Bearer ", "") } =
      request.headers;
    const body = { ...(await json(request)), url: request.url, key };
    const reply = replyTo(body, requests.push(body) - 1);
    if (reply.status) {
      const error = { code: reply.status, message: `Mock refusal ${reply.status}` };
      response.writeHead(reply.status, { "content-type": "application/json" });
      return response.end(JSON.stringify({ error }));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of eventsOf(reply, requests.length)) {
      response.write(`data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { requests, url: `http://127.0.0.1:${server.address().port}` };
}

export function mockOpenAi(replyTo) {
  return serve(/^\/v1\/responses/, replyTo, ({ text, calls }, serial) => {
    const items = calls?.map(([name, input, namespace], index) => ({
      type: "function_call",
      call_id: `call_${serial}_${index}`,
      name,
      namespace,
      arguments: JSON.stringify(input),
    })) ?? [{ type: "message", role: "assistant", content: [{ type: "output_text", text }] }];
    const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
    return [
      { type: "response.created", response: { id: `resp_${serial}` } },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id: `resp_${serial}`, usage } },
    ];
  });
}

export function mockGemini(replyTo) {
  return serve(/:streamGenerateContent/, replyTo, ({ text, calls }) => {
    const parts = calls?.map(([name, args]) => ({ functionCall: { name, args } })) ?? [{ text }];
    const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 };
    return [
      { candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata },
    ];
  });
}

/** The files of a home in which Gemini CLI takes a key, and calls nobody else. */
export const GEMINI_HOME = {
  ".gemini/settings.json": JSON.stringify({
    security: { auth: { selectedType: "gemini-api-key" } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 1 },
  }),
};

export const QUIET_CODEX = `check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false }`;

/** Those of one in which Codex calls this mock. */
export const codexHome = (url) => ({
  ".codex/config.toml": `model_provider = "mock"
${QUIET_CODEX}
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "OPENAI_API_KEY"
request_max_retries = 0
stream_max_retries = 0`,
});
