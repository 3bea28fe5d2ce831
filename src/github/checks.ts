import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { unlessHidden, type GitHub } from "./github.js";

/** A check run, or a commit status, which is the older kind. */
export interface Check {
  /** A check that runs again has another. */
  readonly key: string;
  readonly name: string;
  /** One that is "halted" was cancelled or never ran: it is not green, and blames no code. */
  readonly result: "pending" | "passed" | "failed" | "halted";
  readonly url?: string;
  /** What it says of its failure. Each passage names the files that it is about. */
  evidence(): Promise<string[]>;
}

const words = z.string().nullish();
const progressSchema = z.object({
  id: z.number(),
  status: words,
  conclusion: words,
  app: z.object({ slug: words }).nullish(),
});
type Progress = z.output<typeof progressSchema>;

const runSchema = progressSchema.extend({
  name: z.string(),
  html_url: words,
  output: z.object({ title: words, summary: words, text: words }),
});
const statusSchema = z.object({
  id: z.number(),
  state: z.string(),
  context: z.string(),
  description: words,
  target_url: words,
});
const annotationSchema = z.object({
  path: z.string(),
  start_line: z.number().nullish(),
  annotation_level: words,
  message: words,
});

const RESULTS = new Map<unknown, Check["result"]>([
  ["pending", "pending"],
  ...["success", "neutral", "skipped"].map((word) => [word, "passed"] as const),
  ...["failure", "error", "timed_out"].map((word) => [word, "failed"] as const),
]);
const ACTIONS = "github-actions";

/** The latest of each check on a commit. */
export async function checksOn(github: GitHub, commit: string): Promise<Check[]> {
  const list = <T>(path: string, key: string, item: z.ZodType<T>): Promise<T[]> => {
    const page = z.object({ [key]: z.array(item) }).transform((whole) => whole[key] ?? []);
    return github.list(`commits/${commit}/${path}`, page);
  };
  const runs = await list("check-runs", "check_runs", runSchema);
  const statuses = await list("status", "statuses", statusSchema);
  const suites = await list("check-suites", "check_suites", progressSchema);
  return [
    ...runs.map((run) => ({
      key: `run ${run.id}`,
      name: run.name,
      result: resultOf(run),
      url: run.html_url ?? undefined,
      evidence: () => evidenceOf(github, run),
    })),
    ...statuses.map(({ id, state, context, description, target_url }) => ({
      key: `status ${id}`,
      name: context,
      result: RESULTS.get(state) ?? "halted",
      url: target_url ?? undefined,
      evidence: () => Promise.resolve([description ?? ""]),
    })),
    // A job that waits for another has no run yet, and a workflow that cannot start never has one.
    // The suites of other apps say nothing: many stay queued for ever.
    ...suites
      .filter(({ app }) => app?.slug === ACTIONS)
      .filter(({ status, conclusion }) => status !== "completed" || isUnstarted(conclusion))
      .map((suite) => ({
        key: `suite ${suite.id}`,
        name: "GitHub Actions",
        result: resultOf(suite),
        evidence: () => Promise.resolve([]),
      })),
  ];
}

function isUnstarted(conclusion: Progress["conclusion"]): boolean {
  return conclusion === "startup_failure" || conclusion === "action_required";
}

function resultOf({ status, conclusion }: Progress): Check["result"] {
  return status === "completed" ? (RESULTS.get(conclusion) ?? "halted") : "pending";
}

async function evidenceOf(github: GitHub, run: z.output<typeof runSchema>): Promise<string[]> {
  const annotations = await github.list(
    `check-runs/${run.id}/annotations`,
    z.array(annotationSchema),
  );
  // A job of GitHub Actions has the id of its check run. Its log expires.
  const log =
    run.app?.slug === ACTIONS
      ? await github.text(`actions/jobs/${run.id}/logs`).catch(unlessHidden)
      : undefined;
  const { title, summary, text } = run.output;
  return [
    ...annotations
      .filter(({ annotation_level }) => annotation_level === "failure")
      .map(({ path, start_line, message }) => `${path}:${start_line ?? 1}: ${message ?? ""}`),
    [title, summary, text].filter(Boolean).join("\n"),
    stripVTControlCharacters(log ?? "").replace(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /gm, ""),
  ].filter((passage) => passage !== "");
}
