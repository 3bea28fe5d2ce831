// A small program that speaks the Agent Client Protocol, and follows the JSON file that it is given.
// Its `steps` are pairs of a method and its parameters. What each one gives is added to `answers`.
import { appendFileSync, readFileSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import { agent, ndJsonStream, RequestError } from "@agentclientprotocol/sdk";

const {
  steps = [],
  answers,
  answer,
  isSignedOut,
  waits,
} = JSON.parse(readFileSync(process.argv[2], "utf8"));
const note = (what) => appendFileSync(answers, `${JSON.stringify(what)}\n`);
let cancel;
const cancelled = new Promise((resolve) => (cancel = resolve));

agent()
  .onRequest("initialize", () => ({
    protocolVersion: 1,
    agentInfo: { name: "small", title: "Small", version: "1" },
    authMethods: [{ id: "key", name: "An API key" }],
  }))
  .onRequest("session/new", () => {
    if (isSignedOut) throw RequestError.authRequired();
    return { sessionId: "one" };
  })
  .onNotification("session/cancel", () => cancel())
  .onRequest("session/prompt", async ({ client }) => {
    for (const [method, given] of steps) {
      const params = { sessionId: "one", ...given };
      if (method === "session/update") await client.notify(method, params);
      else note(await client.request(method, params).catch(({ message }) => message));
    }
    if (!waits) return { stopReason: "end_turn", ...answer };
    await cancelled;
    note("cancelled");
    return { stopReason: "cancelled" };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
