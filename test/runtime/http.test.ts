import assert from "node:assert/strict";
import { fetchHandler } from "../../src/runtime/index.js";
import { latch, never, single, throwing } from "./workflows.js";

const FORM = "application/x-www-form-urlencoded";
const request = (init, path = "/") => new Request(`http://app.test${path}`, init);
const post = (type, body) =>
  request({ method: "POST", headers: { "content-type": type }, body, duplex: "half" });
const answering = (code, options) => single("{:request :any}", "{:response :any}", code, options);
const echo = answering((_, { request }) => ({ response: { body: request } }));
const seen = async (response) => [response.status, await response.json()];

describe("a workflow as a Fetch-style handler", () => {
  it("is given the request as data", async () => {
    const sent = request({ headers: { "X-Name": "Ada" } }, "/a%20b?n=1&n=2&__proto__=x&n=3");
    assert.equal(
      await (await fetchHandler(echo)(sent)).text(),
      `{"method":"GET","path":"/a%20b","query":{"n":["1","2","3"],"__proto__":"x"},"headers":{"x-name":"Ada"}}`,
    );
  });

  it("parses JSON and forms, and leaves other text as it is", async () => {
    const bodyOf = async (sent) => (await (await fetchHandler(echo)(sent)).json()).body;
    assert.deepEqual(await bodyOf(post("Application/JSON; charset=utf-8", "\uFEFF[1]")), [1]);
    assert.equal(await bodyOf(post("application/problem+json", "null")), null);
    assert.deepEqual(await bodyOf(post(FORM, "a=b+c&tag=%C3%A9&tag=5%")), {
      a: "b c",
      tag: ["é", "5%"],
    });
    assert.equal(await bodyOf(post("application/json", "")), undefined);
    const split = ReadableStream.from([Uint8Array.of(0xc3), Uint8Array.of(0xa9)]);
    assert.equal(await bodyOf(post("text/plain", split)), "é");
  });

  it("refuses a query whose escapes are not text, and names the field", async () => {
    for (const value of ["Ren%E9", "%C3", "%ED%A0%80", "%C3x%A9"]) {
      const [status, body] = await seen(
        await fetchHandler(echo)(request({}, `/?a=1&name=${value}`)),
      );
      assert.deepEqual([status, body.error], [400, "bad-query"]);
      assert.match(body.message, /field "name" are not UTF-8/);
    }
    const [, { query }] = await seen(await fetchHandler(echo)(request({}, "/??a=5%&b=%EF%BF%BD")));
    assert.deepEqual(query, { "?a": "5%", b: "\uFFFD" });
  });

  it("starts no run for a body that is broken, binary or without end", async () => {
    const handle = fetchHandler(
      answering(() => assert.fail()),
      { maxBodyBytes: 100 },
    );
    const endless = new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(60)) });
    const broken = new ReadableStream({ pull: (stream) => stream.error(new Error("reset")) });
    for (const [sent, status, error] of [
      [post("application/json", "{"), 400, "bad-body"],
      [post("text/plain", broken), 400, "bad-body"],
      [post("image/png", Uint8Array.of(0x89, 0x50)), 415, "unsupported-body"],
      [post(FORM, "name=Ren%E9"), 415, "unsupported-body"],
      [post("text/plain", endless), 413, "body-too-large"],
      [
        request({ method: "POST", headers: { "content-length": "101" }, body: "x" }),
        413,
        "body-too-large",
      ],
    ]) {
      const response = await handle(sent);
      assert.deepEqual([response.status, (await response.json()).error], [status, error]);
    }
  });

  it("answers with the map's response, or its html", async () => {
    const response = { status: 201, headers: { "set-cookie": ["a=1", "b=2"] }, body: "made" };
    const made = await fetchHandler(answering(() => ({ response })))(request());
    assert.deepEqual(
      [made.status, made.headers.getSetCookie(), await made.text()],
      [201, ["a=1", "b=2"], "made"],
    );
    const page = await fetchHandler(single("{}", "{:html :string}", () => ({ html: "<p>" })))(
      request(),
    );
    assert.deepEqual(
      [page.headers.get("content-type"), await page.text()],
      ["text/html; charset=utf-8", "<p>"],
    );
  });

  it("tells the caller what is wrong with their input, and the id of a run that halts", async () => {
    const asking = single("{:n :int}", "{}", () => ({ "mycelium/halt": "secret" }));
    const handle = fetchHandler(asking, { input: ({ body }) => body });
    const [status, refusal] = await seen(await handle(post("application/json", `{"n":"1"}`)));
    assert.deepEqual([status, refusal.error, refusal.keys], [400, "workflow-input", ["n"]]);
    const [accepted, { id, ...rest }] = await seen(
      await handle(post("application/json", `{"n":1}`)),
    );
    assert.deepEqual([accepted, rest], [202, { status: "halted" }]);
    assert.equal((await asking.resume(id)).status, "completed");
  });

  it("keeps the cause of any other failure from the caller, and gives it to onError", async () => {
    const slow = { rest: ":resilience {:start {:timeout {:timeout-ms 1}}}" };
    const down = { more: ":requires [:db]", resources: { db: { open: throwing("secret") } } };
    for (const [flow, status, error, cause] of [
      [answering(throwing("secret")), 500, "threw", /secret/],
      [answering(never, slow), 504, "policy", /ran out/],
      [answering(never, down), 503, "resource", /secret/],
      [
        single("{}", "{:n :string}", () => ({ n: "secret" })),
        500,
        "internal",
        /no map under "response"/,
      ],
      [
        answering(() => ({ response: { headers: { a: "x\r\nb: secret" } } })),
        500,
        "internal",
        /invalid/,
      ],
    ]) {
      const errors = [];
      const handle = fetchHandler(flow, { onError: (each) => errors.push(each.message) });
      const [actual, body] = await seen(await handle(request()));
      assert.deepEqual([actual, body.error, errors.length], [status, error, 1]);
      assert.doesNotMatch(JSON.stringify(body), /secret/);
      assert.match(errors[0], cause);
    }
  });

  it("lets `respond` answer first", async () => {
    const respond = ({ status }) =>
      status === "failed" ? new Response(null, { status: 418 }) : undefined;
    assert.equal(
      (await fetchHandler(answering(throwing("x")), { respond })(request())).status,
      418,
    );
    assert.equal((await fetchHandler(echo, { respond })(request())).status, 200);
  });

  it("cancels a GET whose client has gone, and finishes a POST", async () => {
    for (const [method, status] of [
      ["GET", 499],
      ["POST", 204],
    ]) {
      const client = new AbortController();
      const called = latch();
      const flow = answering((_, __, { signal }) => {
        client.abort();
        called.open(signal.aborted);
        return { response: { status: 204 } };
      });
      const response = await fetchHandler(flow)(request({ method, signal: client.signal }));
      assert.deepEqual([response.status, await called.opened], [status, method === "GET"]);
    }
  });
});
