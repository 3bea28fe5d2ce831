// `npm run eval [-- word… --model NAME --dollars N --jobs N --list]`: measures a live model on the
// examples. It spends money, on the key in ANTHROPIC_API_KEY.
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import * as z from "zod";
import { DEFAULT_MODEL } from "../src/agents/builtin/prices.js";
import { describeSpending, spendingOf } from "../src/journal/usage.js";
import { messageOf } from "../src/syntax/words.js";
import { withScratchFolder } from "../src/system/scratch-folder.js";
import { buildTasks } from "./eval/build-tasks.js";
import { DESIGN_TASKS } from "./eval/design-tasks.js";
import { SPEC_TASKS } from "./eval/spec-tasks.js";
import { Trial, type Score, type Task } from "./eval/trial.js";
import { build, say } from "./steps.js";

const optionsSchema = z.object({
  model: z.string().default(DEFAULT_MODEL),
  dollars: z.coerce.number().positive().default(0.5),
  jobs: z.coerce.number().int().min(1).default(4),
  list: z.boolean().default(false),
  "no-build": z.boolean().default(false),
});

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

function readArguments(): { words: string[]; options: z.output<typeof optionsSchema> } {
  const [text, flag] = [{ type: "string" }, { type: "boolean" }] as const;
  const options = { model: text, dollars: text, jobs: text, list: flag, "no-build": flag };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    return { words: positionals, options: optionsSchema.parse(values) };
  } catch (error) {
    return refuse(error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error));
  }
}

function describeKind(kind: Task["kind"], scores: Score[]): string {
  const judged = scores.filter(({ result }) => result !== "unjudged");
  const passed = judged.filter(({ result }) => result === "passed").length;
  const rate = judged.length > 0 ? ` (${Math.round((100 * passed) / judged.length)}%)` : "";
  const unjudged = scores.length - judged.length;
  return [
    `${kind}: ${passed} of ${judged.length} passed${rate}`,
    unjudged > 0 && `${unjudged} not judged`,
    describeSpending(spendingOf(scores.flatMap(({ usage }) => usage))),
  ]
    .filter(Boolean)
    .join("; ");
}

const { words, options } = readArguments();
const labelOf = ({ kind, example, name }: Task): string => `${kind} ${example} ${name}`;
const tasks = [...buildTasks(), ...DESIGN_TASKS, ...SPEC_TASKS].filter((task) => {
  return words.length === 0 || words.some((word) => labelOf(task).includes(word));
});
if (tasks.length === 0) refuse(`No task has ${words.join(" or ")} in its name: see --list.`);
if (options.list) {
  console.log(tasks.map(labelOf).join("\n"));
  process.exit(0);
}
if (!process.env.ANTHROPIC_API_KEY?.trim()) {
  refuse("This measures a live model, and needs a key: set ANTHROPIC_API_KEY.");
}

if (!options["no-build"]) build();
say(`${tasks.length} tasks on ${options.model}, with a limit of $${options.dollars} for each`);
const scored = await pLimit(options.jobs).map(tasks, async (task) => {
  const score = await withScratchFolder((folder) =>
    task.run(new Trial(folder, task.example, options)),
  ).catch((error: unknown): Score => ({ result: "unjudged", why: messageOf(error), usage: [] }));
  const facts = [describeSpending(spendingOf(score.usage)), score.why?.split("\n")[0]];
  console.log(`${score.result.padEnd(9)}${[labelOf(task), ...facts].filter(Boolean).join("; ")}`);
  return { ...score, kind: task.kind };
});
for (const kind of new Set(tasks.map((task) => task.kind))) {
  const scores = scored.filter((score) => score.kind === kind);
  console.log(describeKind(kind, scores));
}
// A task that fails is a measurement. One that could not be judged leaves the figures incomplete.
if (scored.some(({ result }) => result === "unjudged")) process.exitCode = 1;
