import * as z from "zod";
import { notOpen } from "../build/open-points/answers.js";
import { AGREED, askingsIn, type Asking, type Correction } from "../build/open-points/question.js";
import { cellEvidenceSchema, survey, type CellEvidence } from "../build/open-points/survey.js";
import { launchReportSchema } from "../build/report-shape.js";
import { evidenceSchema } from "../journal/evidence.js";
import { distinctCells } from "../project/selection.js";
import { isPlainObject } from "../schema/json-equality.js";
import type { Json } from "../schema/value.js";
import { adviceOn } from "../status/advice.js";
import { readStatus } from "../status/status.js";
import { describeVouching } from "../status/vouching-words.js";
import { vouchingOf } from "../status/vouching.js";
import { tryParseJson } from "../syntax/json/try-parse.js";
import { listed } from "../syntax/words.js";
import { Refusal, type NextStep } from "../system/refusal.js";
import { defineCommand, type Context } from "./command.js";
import {
  adviceOnCommit,
  adviceOnCorrected,
  Answering,
  answersSchema,
  describeAnswers,
} from "./shared/answering.js";
import { describeQuestion, interview } from "./shared/interview.js";
import { describeLaunch, WORKER_FLAGS } from "./shared/launch.js";
import { MARKS, table } from "./shared/table.js";
import { resolveTargets } from "./shared/targets.js";

const input = z.object({
  target: z.string().optional().describe("a cell or a workflow; by default, every cell"),
  yes: z
    .array(z.string())
    .optional()
    .describe("an open point's id, where the user says that it is right"),
  no: z
    .string()
    .optional()
    .describe(
      "an open point's id, where the user says that it is wrong; this commits the manifests, and starts a worker",
    ),
  output: z
    .string()
    .optional()
    .describe("with --no: the right values of the wrong keys, as a JSON object"),
  transition: z.string().optional().describe("with --no: the right outcome"),
  calls: z
    .string()
    .optional()
    .describe("with --no: the right writes, as JSON in the form of an example's calls"),
  later: z.boolean().optional().describe("after a No, commit nothing and start no worker"),
  agent: WORKER_FLAGS.agent,
  agentCommand: WORKER_FLAGS.agentCommand,
  model: WORKER_FLAGS.model,
});
type Input = z.output<typeof input>;

export const evidenceReportSchema = z.object({
  cells: z.array(cellEvidenceSchema),
  /** Present where it asked the questions or was given answers. */
  answers: answersSchema.optional(),
  launch: launchReportSchema.optional(),
});

export const evidence = defineCommand({
  name: "evidence",
  title: "Answer Open Points",
  summary:
    "Show how much of each cell is vouched for, and ask about the rest. Each answer is the user's to give, never an agent's",
  input,
  positionals: ["target"],
  examples: [
    "mycelium evidence",
    "mycelium evidence order/shipping --json",
    "mycelium evidence --yes e3f9a1c --yes e07c2e4",
    `mycelium evidence --no e5b80d2 --output '{"shipping": 0}'`,
  ],
  data: evidenceReportSchema,
  needsTrust: true,
  duration: "varies",

  async run(given, context) {
    const right = correctionIn(given, context);
    const targets = given.target === undefined ? [] : [given.target];
    const { project, choices, errors } = resolveTargets(targets, context.cwd);
    if (errors.length > 0) return { data: { cells: [] }, findings: errors };
    const hasAnswers = given.yes !== undefined || given.no !== undefined;
    const cells = await survey(project, distinctCells(choices), hasAnswers ? undefined : context);
    const asked = askingsIn(cells);
    const { withKeyboard } = context;
    if (!hasAnswers && (!withKeyboard || asked.length === 0)) {
      const next = asked[0] ? adviceOnPoint(asked[0]) : adviceOn(await readStatus(project));
      return { data: { cells }, ok: cells.every(({ state }) => state !== "failing"), next };
    }

    const answering = new Answering(project, context);
    const { save } = answering;
    const promise = given.later
      ? ""
      : " When you are done, the manifest is committed and the cell gets a worker.";
    if (hasAnswers) await saveGiven(given, right, asked, save);
    const isBrokenOff =
      !hasAnswers &&
      !(await withKeyboard?.((keyboard) => interview(keyboard, asked, { save, promise })));
    const { agent, agentCommand, model } = given;
    const launched =
      given.later || isBrokenOff
        ? undefined
        : await answering.startWorkers({ agent, agentCommand, model });
    const answers = await answering.report();
    const after = resolveTargets(targets, context.cwd);
    const next =
      answers.corrected.length > 0 && !launched
        ? [adviceOnCorrected(answers)]
        : [
            ...adviceOnCommit(answers, project, context),
            ...adviceOn(await readStatus(after.project)),
          ];
    const now = await survey(after.project, distinctCells(after.choices));
    return { data: { cells: now, answers, launch: launched?.data }, ok: launched?.ok, next };
  },

  describe({ cells, answers, launch }) {
    const rows = table(
      cells.map((cell) => [`${MARKS[cell.state]} ${cell.id}`, describeCell(cell)]),
    );
    const questions = (answers ? [] : askingsIn(cells)).map(({ cell, doc, point }, at, all) => {
      const heading = `${point.id}: ${cell}${point.agreed ? ` (${AGREED})` : ""}`;
      const isFirst = doc !== "" && all[at - 1]?.cell !== cell;
      return [heading, ...(isFirst ? [doc.trim()] : []), ...describeQuestion(point)].join("\n");
    });
    const parts = [
      launch && describeLaunch(launch),
      rows.join("\n"),
      ...questions,
      answers && describeAnswers(answers),
    ];
    return parts.filter(Boolean).join("\n\n") || "There is no cell with code.";
  },
});

function correctionIn({ yes, no, output, transition, calls }: Input, { env }: Context): Correction {
  const misuse = (message: string): Refusal => new Refusal("usage", message);
  if ((yes ?? no) !== undefined && env.MYCELIUM_CELL !== undefined) {
    throw misuse("A worker cannot vouch for a cell: that is for the user.");
  }
  if (((output ?? transition ?? calls) === undefined) !== (no === undefined)) {
    throw misuse("Give --no together with what is right: --output, --transition or --calls.");
  }
  if (no !== undefined && yes?.includes(no))
    throw misuse(`Give ${no} to --yes or to --no, not both.`);
  const [keys, writes] = [output, calls].map(
    (text) => (text === undefined ? undefined : (tryParseJson(text) ?? null)) as Json | undefined,
  );
  if (keys !== undefined && !isPlainObject(keys)) {
    throw misuse(`Give --output a JSON object, such as '{"shipping": 0}'.`);
  }
  return { output: keys, transition, calls: writes };
}

/** The No comes last, since it closes its cell's other points. */
async function saveGiven(
  { yes = [], no }: Input,
  right: Correction,
  asked: readonly Asking[],
  save: (asking: Asking, right?: Correction) => Promise<void>,
): Promise<void> {
  const named = (id: string): Asking => {
    const asking = asked.find(({ point }) => point.id === id);
    if (!asking) throw notOpen(id);
    return asking;
  };
  const answers = [...new Set([...yes, ...(no === undefined ? [] : [no])])].map(named);
  for (const [at, asking] of answers.entries()) {
    await save(asking, asking.point.id === no ? right : undefined).catch((error: unknown) => {
      if (!(error instanceof Refusal) || at === 0) throw error;
      const done = listed(answers.slice(0, at).map(({ point }) => point.id));
      throw new Refusal(error.code, `${error.message} The Yes to ${done} is saved.`, error.next);
    });
  }
}

function describeCell(cell: CellEvidence): string {
  const counts = evidenceSchema.safeParse(cell).data;
  return [counts && describeVouching(vouchingOf({}, counts)), cell.note].filter(Boolean).join("; ");
}

function adviceOnPoint({ point: { id } }: Asking): NextStep[] {
  return [
    { command: `mycelium evidence --yes ${id}`, why: "if the user says that it is right" },
    {
      command: `mycelium evidence --no ${id} --output JSON`,
      why: "if the user gives the right value",
    },
  ];
}
