import * as z from "zod";
import { describeIntegration } from "../authoring/harness/verdict.js";
import type { Usage } from "../project/journal/events.js";
import { AGENT_NAMES } from "../project/settings.js";
import { idWord } from "../project/shell-word.js";
import { type CellReport, launchReportSchema } from "../workers/report-shape.js";
import { defineCommand } from "./command.js";
import { MARKS } from "./table.js";

export const work = defineCommand({
  name: "work",
  title: "Launch",
  summary: "Build each cell that does not pass yet, each in a worktree of its own",
  input: z.object({
    targets: z
      .array(z.string())
      .default([])
      .describe("workflows or cells; by default, every workflow"),
    workflow: z
      .string()
      .optional()
      .describe("the workflow that the cells are built for, where several use them"),
    agent: z
      .enum(AGENT_NAMES)
      .optional()
      .describe("who writes the cells; by default, the first at hand"),
    agentCommand: z
      .string()
      .min(1)
      .optional()
      .describe("a shell command to use as the agent; the brief is on its stdin"),
    model: z.string().min(1).optional().describe("the model for claude or builtin"),
    jobs: z.int().min(1).optional().describe("how many agents work at once; by default, 4"),
    attempts: z
      .int()
      .min(1)
      .optional()
      .describe("how many workers may try each cell; by default, 3"),
    commit: z
      .boolean()
      .optional()
      .describe("first commit the manifests and scaffolds that are only saved"),
    change: z
      .string()
      .trim()
      .min(1)
      .optional()
      .describe("change the behaviour of one cell that passes, as this text says"),
    prepare: z
      .boolean()
      .optional()
      .describe("do all but start the workers, and list the cells that need one"),
  }),
  positionals: ["targets"],
  examples: [
    "mycelium work checkout --commit",
    "mycelium work auth/parse-request --agent me",
    "mycelium work order/shipping --change 'free shipping from $100'",
    "mycelium work checkout --agent-command ./my-agent.sh --jobs 2",
  ],
  data: launchReportSchema,
  needsTrust: true,

  async run({ targets, workflow, ...wish }, context) {
    const { resolveTargets } = await import("./targets.js");
    const { requireRepository } = await import("../project/git/repository.js");
    const { workshopOf } = await import("../workers/workshop.js");
    const { launch } = await import("../workers/launch.js");
    const { project, choices, errors } = resolveTargets(targets, context.cwd, workflow);
    if (errors.length > 0) return { data: { cells: [] }, findings: errors };

    const workshop = workshopOf(project, await requireRepository(project.root), context);
    const commandLine = ["mycelium work", ...targets.map(idWord)].join(" ");
    const data = await launch(workshop, choices, { ...wish, commandLine });
    const allowed = wish.prepare ? ["passing", "working", "pending"] : ["passing", "working"];
    const isWhole =
      wish.prepare === true || (data.integrations ?? []).every(({ passed }) => passed);
    const ok = isWhole && data.cells.every(({ state }) => allowed.includes(state));
    const { readStatus } = await import("../authoring/status.js");
    const { adviceOn } = await import("../authoring/advice.js");
    return { data, ok, next: adviceOn(await readStatus(project, choices[0]?.workflow)) };
  },

  describe({ cells, integrations = [] }) {
    const distinct = new Map(cells.map((cell) => [`${cell.id} ${cell.state}`, cell]));
    const built = cells.filter(({ attempts }) => attempts > 0);
    for (const cell of built) distinct.set(`${cell.id} ${cell.state}`, cell);
    const lines = [
      ...[...distinct.values()].map(describeCell),
      ...integrations.map(describeIntegration),
    ];
    return lines.join("\n") || "No cell was launched.";
  },
});

function describeCell({ id, state, message, usage = [] }: CellReport): string {
  const spent = describeUsage(usage);
  return `${MARKS[state]} ${id}: ${message.replaceAll("\n", "\n    ")}${spent && `\n    ${spent}`}`;
}

/** Only what the agent reported: a cost that is not known is not made up. */
function describeUsage(attempts: readonly Usage[]): string {
  const total = (field: keyof Usage): number =>
    attempts.reduce((sum, usage) => sum + (usage[field] ?? 0), 0);
  return [
    total("turns") > 0 && `${total("turns")} turns`,
    total("inputTokens") > 0 && `${total("inputTokens")} tokens in, ${total("outputTokens")} out`,
    total("costUsd") > 0 && `$${total("costUsd").toFixed(2)}`,
  ]
    .filter(Boolean)
    .join(", ");
}
