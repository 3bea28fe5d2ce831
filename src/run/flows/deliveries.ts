import { createHash } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { join } from "node:path";
import * as z from "zod";
import { readRecord, replaceText } from "../../system/text-file.js";

/** A request that its sender has given an id, which stays the same when it is sent again. */
export interface Delivery {
  readonly key: string;
  /** Present where a repeat must have the same body. */
  readonly bodyDigest?: string;
}

/** Those of Standard Webhooks, Svix and GitHub. They name an event, whose body may tell of the retry. */
const EVENT_HEADERS = ["webhook-id", "svix-id", "x-github-delivery"];
const MOST_DELIVERIES = 10_000;

export function deliveryOf(
  path: string,
  headers: IncomingHttpHeaders,
  body: Buffer,
): Delivery | undefined {
  const event = EVENT_HEADERS.map((name) => headers[name]).find(Boolean);
  const id = event ?? headers["idempotency-key"];
  if (!id) return undefined;
  const key = digestOf(JSON.stringify([path, id]));
  return event ? { key } : { key, bodyDigest: digestOf(body) };
}

function digestOf(content: string | Buffer): string {
  return createHash("sha256").update(content).digest().toString("base64url", 0, 16);
}

const taken = z.object({ key: z.string(), bodyDigest: z.string().optional(), run: z.string() });
type Taken = z.output<typeof taken>;

/** The deliveries of one workflow that are not to run again. Only one process serves a workflow. */
export class Deliveries {
  private readonly file: string;
  /** Those whose runs completed or halted, oldest first. */
  private done: Taken[];
  /** Not saved: a run is cancelled when its server dies, and may then be asked for again. */
  private readonly running = new Map<string, Taken>();

  constructor(flowFolder: string) {
    this.file = join(flowFolder, "deliveries.json");
    this.done = readRecord(this.file, z.array(taken)) ?? [];
  }

  earlier({ key }: Delivery): Taken | undefined {
    return this.running.get(key) ?? this.done.find((other) => other.key === key);
  }

  begin(delivery: Delivery, run: string): void {
    this.running.set(delivery.key, { ...delivery, run });
  }

  end({ key }: Delivery, hasFailed: boolean): void {
    const delivery = this.running.get(key);
    this.running.delete(key);
    if (!delivery || hasFailed) return;
    this.done = [...this.done, delivery].slice(-MOST_DELIVERIES);
    replaceText(this.file, JSON.stringify(this.done), 0o600);
  }
}
