// Temporal's history keeps what a caller sends, so the caller holds it to the manifests first.
import { randomUUID } from "node:crypto";
import { ApplicationFailure, WorkflowFailedError } from "@temporalio/client";
import { inQuotes } from "../../syntax/spelling.js";
import { catalogOf } from "../checked-workflow.js";
import { Layer } from "../data.js";
import { readInput, resumeShapeAt } from "../halts/waiting.js";
import { Masker } from "../secrets/masker.js";
import type { Plan } from "../steps/plan.js";
import type { Position } from "../steps/result.js";
import type { Data } from "../types.js";
import { planIn } from "./program.js";
import {
  DEFAULT_PAYLOAD_BYTES,
  type Limits,
  LOAD_WORKFLOW,
  type LoadCall,
  type Program,
} from "./protocol.js";
import type { TemporalWorkflowOptions } from "./types.js";

/** What a caller's input is held to. */
export interface Terms {
  readonly plan: Plan;
  readonly maxPayloadBytes: number;
}

export function termsOf(
  id: string,
  program: Pick<Program, "manifests">,
  { maxPayloadBytes = DEFAULT_PAYLOAD_BYTES }: Partial<Limits>,
): Terms {
  return { plan: planIn(catalogOf(program.manifests), id), maxPayloadBytes };
}

/** The workers' answer where they do not serve a workflow. */
export class Unserved extends Error {}

/** Learns from the workers what a workflow declares. It asks each time, as they may have been deployed anew. */
export class WorkersTerms {
  private latest: (Terms & { readonly digest: string }) | undefined;

  constructor(
    private readonly id: string,
    private readonly options: TemporalWorkflowOptions,
  ) {}

  /** Undefined where the signal aborts first. */
  async ask(signal?: AbortSignal): Promise<Terms | undefined> {
    if (signal?.aborted) return undefined;
    const { client, taskQueue } = this.options;
    const known = this.latest;
    const call: LoadCall = { workflow: this.id, known: known?.digest };
    const handle = await client.workflow.start(LOAD_WORKFLOW, {
      taskQueue,
      workflowId: `${LOAD_WORKFLOW}:${randomUUID()}`,
      workflowIdReusePolicy: "REJECT_DUPLICATE",
      args: [call],
    });
    // It may have ended already.
    const giveUp = (): void => void handle.terminate().catch(() => undefined);
    if (signal?.aborted) giveUp();
    signal?.addEventListener("abort", giveUp);
    try {
      const program = (await handle.result()) as Program | undefined;
      this.latest = program
        ? { digest: program.digest, ...termsOf(this.id, program, program.limits) }
        : known;
      return signal?.aborted ? undefined : this.latest;
    } catch (error) {
      if (signal?.aborted) return undefined;
      const cause = error instanceof WorkflowFailedError ? error.cause : undefined;
      throw cause instanceof ApplicationFailure
        ? new Unserved(cause.message, { cause: error })
        : error;
    } finally {
      signal?.removeEventListener("abort", giveUp);
    }
  }
}

/** What the waiting steps declare of a resume's input. Of any other key the name stays, to be refused. */
export function declaredOfResume(plan: Plan, position: Position, given: unknown): Data {
  const input = Object.entries(readInput(given)).filter(([, value]) => value !== undefined);
  const { data } = resumeShapeAt(plan, position).read(new Layer(Object.fromEntries(input)));
  return { ...Object.fromEntries(input.map(([key]) => [key, null])), ...data };
}

/** Throws where a secret of this run would be stored for all who can look at Temporal. */
export function guardSecrets(
  { workflow, secrets, named }: Plan,
  input: Data,
  { client, allowPlainSecrets }: TemporalWorkflowOptions,
): void {
  if (allowPlainSecrets || client.options.loadedDataConverter.payloadCodecs.length > 0) return;
  const masked = new Masker(secrets).learn(input).value(input);
  const key = secrets.firstDeclared ?? Object.keys(input).find((it) => masked[it] !== input[it]);
  if (key === undefined) return;
  throw new Error(
    `The workflow ${inQuotes(workflow.id)} has a secret under ${named(key)}, which Temporal's history would ` +
      "keep in the clear. Give the client and the workers a payload codec, such as encryptionCodec. " +
      "If it is no secret, mark it so. If the history is protected in another way, pass allowPlainSecrets.",
  );
}
