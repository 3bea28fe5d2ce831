import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import { messageOf, type Data } from "../../runtime/data.js";
import { whyNotJson } from "../../runtime/http-request.js";
import { parseExactJson } from "../../syntax/json/exact.js";
import { isPlainObject } from "../../schema/json-equality.js";
import { Refusal } from "../../system/refusal.js";
import { type Delivery, deliveryOf } from "./deliveries.js";

export interface Webhook {
  readonly path: string;
  readonly secret: string;
  readonly maxBytes: number;
  /** Is given the body of each request that has the secret. */
  receive(body: Data, delivery?: Delivery): Promise<Answer>;
}

export interface Answer {
  readonly status: number;
  readonly body: { readonly id: string } | { readonly error: string };
  readonly headers?: OutgoingHttpHeaders;
}

export interface Listener {
  /** Such as http://127.0.0.1:7420. */
  readonly origin: string;
  close(): Promise<void>;
}

const REQUEST_MS = 30_000;

export async function listen(
  hooks: readonly Webhook[],
  { host, port }: { readonly host: string; readonly port: number },
): Promise<Listener> {
  const byPath = new Map(hooks.map((hook) => [hook.path, hook]));
  const server = createServer({ requestTimeout: REQUEST_MS }, (request, response) => {
    void answerTo(request, byPath)
      .catch((error: unknown) => refused(500, messageOf(error)))
      .then(({ status, body, headers }) => {
        const type = { "content-type": "application/json" };
        response.writeHead(status, { ...type, ...headers }).end(JSON.stringify(body));
      });
  });
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const message = `Webhooks cannot be served on port ${port} of ${host}: ${messageOf(error)}.`;
    throw new Refusal("usage", `${message} Give another --port or --host.`);
  }
  return {
    origin: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

export function refused(status: number, error: string, headers?: OutgoingHttpHeaders): Answer {
  return { status, body: { error }, headers };
}

const NO_SECRET = refused(
  401,
  "Send the secret as a bearer token, or sign the body with it in X-Hub-Signature-256.",
  { "www-authenticate": "Bearer" },
);

async function answerTo(request: IncomingMessage, hooks: Map<string, Webhook>): Promise<Answer> {
  const hook = hooks.get(request.url?.split("?")[0] ?? "");
  if (!hook) return refused(404, "There is no webhook here.");
  if (request.method !== "POST") return refused(405, "Use POST.", { allow: "POST" });

  const { authorization = "", "x-hub-signature-256": signature } = request.headers;
  const hasToken = isSame(/^Bearer +(.+)$/i.exec(authorization)?.[1] ?? "", hook.secret);
  if (!hasToken && signature === undefined) return NO_SECRET;
  const bytes = await bodyOf(request, hook.maxBytes);
  if (!bytes) return refused(413, `The body may have at most ${hook.maxBytes} bytes.`);
  const signed = `sha256=${createHmac("sha256", hook.secret).update(bytes).digest("hex")}`;
  if (!hasToken && !isSame(String(signature), signed)) return NO_SECRET;

  let body: unknown;
  try {
    body = parseExactJson(new TextDecoder("utf-8", { fatal: true }).decode(bytes).trim() || "{}");
  } catch (error) {
    return refused(400, whyNotJson(error));
  }
  if (!isPlainObject(body)) return refused(400, "The body must be a JSON object.");
  return hook.receive(body, deliveryOf(hook.path, request.headers, bytes));
}

/** Undefined where it is too large. The rest is then thrown away, so that the sender hears why. */
function bodyOf(request: IncomingMessage, maxBytes: number): Promise<Buffer | undefined> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers["content-length"]) > maxBytes) resolve(undefined);
    const chunks: Buffer[] = [];
    let size = 0;
    request.on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > maxBytes) resolve(undefined);
      else chunks.push(chunk);
    });
    request.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

/** In a time that says nothing of where they differ, or of their lengths. */
function isSame(given: string, secret: string): boolean {
  const digestOf = (text: string): Buffer => createHash("sha256").update(text).digest();
  return timingSafeEqual(digestOf(given), digestOf(secret));
}
