import { randomUUID } from "node:crypto";
import { fixedInputOf } from "../../manifest/meaning.js";
import type { ScheduleTrigger, Trigger, WebhookTrigger } from "../../manifest/workflow.js";
import { describeFaults, Shape } from "../../runtime/contract/shape.js";
import { Layer, messageOf, type Data } from "../../runtime/data.js";
import { unsavableKeys } from "../../runtime/halts/halted-run.js";
import { Masker } from "../../runtime/secrets/masker.js";
import type { Plan } from "../../runtime/steps/plan.js";
import { keepRun, summaryOfRun } from "../history.js";
import type { HostOptions } from "../launch.js";
import { runRecorded, slotFor, whyBusy } from "../recorded.js";
import type { RunSummary } from "../summary.js";
import { ticksOf } from "./clock.js";
import { Deliveries, type Delivery } from "./deliveries.js";
import { flowFolderOf } from "./folder.js";
import { refused, type Answer, type Webhook } from "./webhooks.js";

const RETRY_AFTER_SECONDS = "10";

/** One workflow while it is served: starts a run for each of its triggers that goes off. */
export class Flow {
  private readonly running = new Set<Promise<unknown>>();
  private readonly deliveries: Deliveries;
  /** Requests take turns at starting, so that a repeat finds the run of the one before it. */
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly root: string,
    private readonly plan: Plan,
    private readonly hostOptions: HostOptions,
    /** Is told of each run that has ended, or that never began. */
    private readonly onEnd: (run: RunSummary) => void,
  ) {
    this.deliveries = new Deliveries(flowFolderOf(root, plan.workflow.id));
  }

  /** Ends when the signal aborts. */
  async follow(trigger: ScheduleTrigger): Promise<void> {
    const folder = flowFolderOf(this.root, this.plan.workflow.id);
    for await (const tick of ticksOf(trigger, folder, this.hostOptions.signal)) {
      if (tick.missedSince !== undefined) {
        const since = new Date(tick.missedSince).toISOString();
        this.pass(trigger, "missed", `It was not being served at ${since}.`);
      }
      if (tick.isDue) await this.start(trigger, fixedInputOf(trigger));
    }
  }

  webhookOf(trigger: WebhookTrigger, secret: string): Webhook {
    const { workflow, named, secrets } = this.plan;
    const fixed = fixedInputOf(trigger);
    const own = trigger.body && new Shape(trigger.body, named);
    const receive = async (body: Data, delivery?: Delivery): Promise<Answer> => {
      const sent = own?.read(new Layer(body)) ?? { data: body, faults: [] };
      // Only what the workflow declares goes in, and a sender cannot replace what is fixed.
      const whole = { ...sent.data, ...fixed };
      const others = Object.entries(whole).filter(([key]) => !this.plan.input.keys.has(key));
      const input = this.plan.input.read(
        new Layer(whole),
        workflow.input.open && Object.fromEntries(others),
      );
      const { faults } = sent.faults.length > 0 ? sent : input;
      // The run is in another process, to which the input goes as JSON.
      for (const key of faults.length > 0
        ? []
        : unsavableKeys({ at: "", data: input.data, trace: [] }).keys()) {
        faults.push({
          key,
          message: `${named(key)} has a number that is too large to be held exactly`,
        });
      }
      if (faults.length > 0) {
        const why = new Masker(secrets).learn(body, fixed).message(describeFaults(faults));
        return refused(400, `The body is refused: ${why}.`);
      }
      const answer = this.turn.then(() => this.startOnce(trigger, input.data, delivery));
      this.turn = answer.catch(() => undefined);
      return answer;
    };
    const path = `/${[...workflow.id.split("/"), trigger.name].map(encodeURIComponent).join("/")}`;
    return { path, secret, maxBytes: trigger.maxBytes, receive };
  }

  /** Waits for the runs that are under way. */
  async settled(): Promise<void> {
    while (this.running.size > 0) await Promise.all(this.running);
  }

  private async startOnce(trigger: Trigger, input: Data, delivery?: Delivery): Promise<Answer> {
    const earlier = delivery && this.deliveries.earlier(delivery);
    if (earlier && earlier.bodyDigest !== delivery.bodyDigest) {
      return refused(422, `The run ${earlier.run} had this Idempotency-Key, and another body.`);
    }
    if (this.hostOptions.signal.aborted) return refused(503, "The server is stopping.");
    const id = earlier?.run ?? (await this.start(trigger, input, delivery));
    if (id !== undefined) return { status: 202, body: { id } };
    return refused(429, whyBusy(this.plan.workflow), { "retry-after": RETRY_AFTER_SECONDS });
  }

  /** Gives the run's id once it has begun, or undefined where it is turned away. */
  private async start(
    trigger: Trigger,
    input: Data,
    delivery?: Delivery,
  ): Promise<string | undefined> {
    const { root, hostOptions } = this;
    const { workflow } = this.plan;
    const slot = await slotFor(root, workflow);
    if (!slot) {
      this.pass(trigger, "skipped", whyBusy(workflow));
      return undefined;
    }
    const id = randomUUID();
    const report = (line: string): void => hostOptions.report(`${id.slice(0, 8)} | ${line}`);
    const start = { root, workflow, trigger: trigger.name, request: { id, input } };
    if (delivery) this.deliveries.begin(delivery, id);
    const run = runRecorded(start, slot, { ...hostOptions, report })
      // The history has the reason.
      .catch(() => ({ status: "failed" }))
      .then(({ status }) => delivery && this.deliveries.end(delivery, status === "failed"))
      .catch((error: unknown) => report(`Its delivery was not saved: ${messageOf(error)}`))
      .then(() => {
        this.running.delete(run);
        const summary = summaryOfRun(root, id);
        if (summary) this.onEnd(summary);
      });
    this.running.add(run);
    return id;
  }

  private pass({ name: trigger }: Trigger, status: "skipped" | "missed", message: string): void {
    const [id, startedAt] = [randomUUID(), new Date().toISOString()];
    const summary = { id, workflow: this.plan.workflow.id, trigger, startedAt, status, message };
    keepRun(this.root, summary);
    this.onEnd(summary);
  }
}
