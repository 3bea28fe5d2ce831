import { join } from "node:path";
import * as z from "zod";
import { describeSpending } from "../journal/usage.js";
import { nextTime } from "../manifest/schedule.js";
import type { ScheduleTrigger, WebhookTrigger, Workflow } from "../manifest/workflow.js";
import { projectAt, type Project } from "../project/project.js";
import { errorsIn, workflowNamed } from "../project/selection.js";
import { requireFiles } from "../run/code.js";
import { Flow } from "../run/flows/flow.js";
import { flowFolderOf } from "../run/flows/folder.js";
import { takeSlot } from "../run/flows/slots.js";
import { listen } from "../run/flows/webhooks.js";
import { runUsage } from "../run/messages.js";
import type { RunSummary } from "../run/summary.js";
import type { Plan } from "../runtime/steps/plan.js";
import { sumOf } from "../runtime/usage.js";
import { Refusal } from "../system/refusal.js";
import { idWord } from "../system/shell-word.js";
import { defineCommand, type Context } from "./command.js";
import { rowOfRun } from "./shared/run-report.js";
import { planFor } from "./shared/runs.js";

const SHORTEST_SECRET = 16;
const LOOPBACK = /^(localhost|127\.[\d.]+|::1)$/;

const serveInput = z.object({
  workflows: z.array(z.string()).default([]).describe("by default, every one that has triggers"),
  port: z.int().min(0).max(65_535).default(7420).describe("for webhooks; 0 takes any free port"),
  host: z.string().min(1).default("127.0.0.1").describe("the address that webhooks listen on"),
});

const serveData = z.object({
  /** How many runs came to each status. */
  runs: z.record(z.string(), z.int()),
  usage: runUsage.optional(),
});

type ServeInput = z.output<typeof serveInput>;
type ServeData = z.output<typeof serveData>;

export const serve = defineCommand({
  name: "serve",
  title: "Serve Flows",
  summary: "Run workflows on their schedules and webhooks, until it is stopped",
  input: serveInput,
  positionals: ["workflows"],
  examples: ["mycelium serve", "mycelium serve digest --port 8080"],
  data: serveData,
  needsTrust: true,
  duration: "long",
  async run(input, context) {
    const project = projectAt(context.cwd);
    const prepared = chosen(project, input.workflows, context.cwd).map((workflow) => {
      return planFor(project, workflow, context.cwd);
    });
    const findings = prepared.flatMap((plan) => (Array.isArray(plan) ? plan : []));
    if (findings.length > 0) return { data: { runs: {} }, findings };
    const plans = prepared.filter((plan): plan is Plan => !Array.isArray(plan));
    for (const plan of plans) requireFiles(project, plan);

    const data: ServeData = { runs: {} };
    const onEnd = (run: RunSummary): void => {
      data.runs[run.status] = (data.runs[run.status] ?? 0) + 1;
      data.usage = sumOf(data.usage, run.usage);
      context.report(rowOfRun(run).filter(Boolean).join("  "));
    };
    await asOnlyServer(project, plans, () => runFlows(project, plans, input, context, onEnd));
    return {
      data,
      next: [{ command: "mycelium history", why: "lists the runs, with their cost" }],
    };
  },
  describe({ runs, usage }) {
    const counts = Object.entries(runs).map(([status, count]) => `${count} ${status}`);
    const spent = describeSpending(usage);
    return `Runs: ${counts.join(", ") || "none"}.${spent && ` In all: ${spent}.`}`;
  },
});

/** An error may hide a workflow's triggers, and such a one is not passed over in silence. */
function chosen(project: Project, names: readonly string[], cwd: string): Workflow[] {
  const isServed = (workflow: Workflow): boolean =>
    schedulesOf(workflow).length + webhooksOf(workflow).length > 0 ||
    (workflow.span.source.text.includes("triggers") && errorsIn([workflow]).length > 0);
  const named = [...new Set(names.map((name) => workflowNamed(project, name, cwd)))];
  const workflows = names.length > 0 ? named : project.catalog.workflows().filter(isServed);
  const idle = workflows.find((workflow) => !isServed(workflow));
  if (workflows.length > 0 && !idle) return workflows;
  const subject = idle ? `${idle.id} has no` : "No workflow has a";
  const example = `{type: schedule, cron: "0 7 * * *"}`;
  throw new Refusal(
    "usage",
    `${subject} schedule or webhook. Add one under its triggers, such as daily: ${example}.`,
    idle ? [{ command: `mycelium run ${idWord(idle.id)}`, why: "runs it by hand" }] : [],
  );
}

/** Two servers of one workflow would each start a run whenever its schedule is due. */
async function asOnlyServer(
  project: Project,
  [plan, ...others]: readonly Plan[],
  work: () => Promise<void>,
): Promise<void> {
  if (!plan) return work();
  const { id } = plan.workflow;
  const slot = await takeSlot(join(flowFolderOf(project.root, id), "servers"), 1);
  if (!slot) throw new Refusal("at-work", `Another process serves ${id}. Stop that one first.`);
  await asOnlyServer(project, others, work).finally(() => slot.leave());
}

async function runFlows(
  { root }: Project,
  plans: readonly Plan[],
  address: ServeInput,
  { env, report, signal: stopped }: Context,
  onEnd: (run: RunSummary) => void,
): Promise<void> {
  const over = new AbortController();
  const signal = AbortSignal.any([stopped, over.signal]);
  // Neither a cell nor an agent has any use for a webhook's secret.
  const secrets = plans.flatMap(({ workflow }) => webhooksOf(workflow));
  const runEnv = { ...env };
  for (const { secretVariable } of secrets) runEnv[secretVariable] = undefined;

  const flows = plans.map((plan) => {
    return { ...plan, flow: new Flow(root, plan, { env: runEnv, signal, report }, onEnd) };
  });
  const hooks = flows.flatMap(({ flow, workflow }) =>
    webhooksOf(workflow).map((trigger) => flow.webhookOf(trigger, secretOf(trigger, env))),
  );
  const listener = hooks.length > 0 ? await listen(hooks, address) : undefined;
  try {
    for (const { path } of hooks) report(`Listening for POST ${listener?.origin ?? ""}${path}`);
    if (listener && !LOOPBACK.test(address.host)) {
      report("Other machines can reach it, and it has no TLS: put a proxy in front that has.");
    }
    const clocks = flows.flatMap(({ flow, workflow }) =>
      schedulesOf(workflow).map((trigger) => {
        const next = new Date(nextTime(trigger, Date.now())).toISOString();
        report(`${workflow.id} runs on "${trigger.cron}" (${trigger.timezone}), next at ${next}`);
        return flow.follow(trigger);
      }),
    );
    await Promise.all([...clocks, abortOf(signal)]);
  } finally {
    over.abort();
    await listener?.close();
    await Promise.all(flows.map(({ flow }) => flow.settled()));
  }
}

function secretOf({ name, secretVariable }: WebhookTrigger, env: NodeJS.ProcessEnv): string {
  const secret = env[secretVariable]?.trim() ?? "";
  if (secret.length >= SHORTEST_SECRET) return secret;
  const wanted = `a random text of ${SHORTEST_SECRET} characters or more`;
  throw new Refusal(
    "no-key",
    `The webhook ${name} needs a secret: set ${secretVariable} to ${wanted}.`,
  );
}

function schedulesOf({ triggers = [] }: Workflow): ScheduleTrigger[] {
  return triggers.filter((trigger) => trigger.type === "schedule");
}

function webhooksOf({ triggers = [] }: Workflow): WebhookTrigger[] {
  return triggers.filter((trigger) => trigger.type === "webhook");
}

function abortOf(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    signal.addEventListener("abort", () => resolve());
  });
}
