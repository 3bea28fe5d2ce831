import * as z from "zod";
import { withWantedPrefix } from "../build/branch-prefix.js";
import { CollectingBranch } from "../build/collecting.js";
import { headOf, mergeBase, requireRepository } from "../git/repository.js";
import { withoutTokens } from "../github/gh.js";
import { openGitHub } from "../github/github.js";
import { faultsIn } from "../github/pull-request/account.js";
import { file, type PullRequestTarget } from "../github/pull-request/filing.js";
import {
  fileWithRetries,
  PullRequestWatcher,
  type Ending,
} from "../github/pull-request/watcher.js";
import { remotesOf } from "../github/remotes.js";
import { claim } from "../journal/turns.js";
import { buildContextOf, type BuildContext } from "../project/build-context.js";
import { collectionsIn, type Collection } from "../project/conductors.js";
import { workflowNamed } from "../project/selection.js";
import { listed } from "../syntax/words.js";
import { Refusal, type NextStep } from "../system/refusal.js";
import { idWord } from "../system/shell-word.js";
import { defineCommand, type Context } from "./command.js";
import { describeLaunch, launchCells, RUN_FLAGS, WORKER_FLAGS } from "./shared/launch.js";
import { projectFor } from "./shared/targets.js";

/** GitHub's hourly limit has always been reset by then. */
const LONG_PATIENCE_MS = 61 * 60_000;

const input = z.object({
  workflow: z
    .string()
    .optional()
    .describe("a workflow, or its branch; by default, the only one that has a branch"),
  base: z.string().min(1).optional().describe("the branch to merge into; by default, its parent"),
  title: z.string().trim().min(1).optional().describe("the pull request's title"),
  closes: z
    .array(z.coerce.number().int().min(0))
    .optional()
    .describe("an issue that the merge closes, or 0 for none; by default, that of its design"),
  draft: z.boolean().optional().describe("open it as a draft"),
  watch: z.boolean().optional().describe("give failed checks and review comments to workers"),
  trust: z
    .array(z.string())
    .optional()
    .describe("a login whose comments start workers, beside those who may push"),
  merge: z.boolean().optional().describe("wait until it is green, and merge it"),
  method: z.enum(["merge", "squash", "rebase"]).optional().describe("how; by default, merge"),
  interval: z
    .number()
    .positive()
    .max(3600)
    .optional()
    .describe("seconds between looks; by default, 20"),
  ...WORKER_FLAGS,
  ...RUN_FLAGS,
});

const data = z.object({
  number: z.int(),
  url: z.string(),
  branch: z.string(),
  base: z.string(),
  /** The last one that was pushed. */
  commit: z.string(),
  /** False where it was open already. */
  created: z.boolean(),
  state: z.enum(["open", "merged", "closed"]),
  closes: z.array(z.int()),
  /** The ids of the cells that were given to workers, once for each time. */
  reassigned: z.array(z.string()),
  /** Why `--merge` did not. */
  obstacle: z.string().optional(),
});

type PrData = z.output<typeof data>;

export const pr = defineCommand({
  name: "pr",
  title: "Open or Update a Pull Request",
  summary: "Push a workflow's branch to GitHub, and open or update its pull request",
  input,
  positionals: ["workflow"],
  examples: [
    "mycelium pr checkout --closes 12",
    "mycelium pr checkout --watch --agent claude",
    "mycelium pr checkout --watch --merge --method squash",
  ],
  data,
  needsTrust: true,
  duration: "varies",

  async run(input, context) {
    const { workflow, base, title, closes, draft, watch, trust = [], merge, ...rest } = input;
    const { method = "merge", interval = 20, ...launch } = rest;
    if (draft && merge) throw new Refusal("usage", "A draft cannot be merged: leave one flag out.");
    const project = projectFor(workflow, context.cwd);
    const build = await withWantedPrefix(
      buildContextOf(project, await requireRepository(project.root), context),
    );
    const { lineage, branch } = await collectionNamed(build, workflow, context.cwd);
    const stays = watch === true || merge === true;
    const place = stays ? claim(build.journal, `watch ${branch}`) : undefined;
    if (stays && !place) throw new Refusal("at-work", `Another process watches ${branch} already.`);
    try {
      const session = { ...build, cwd: project.root };
      const github = await openGitHub(session, stays ? LONG_PATIENCE_MS : undefined);
      const collecting = new CollectingBranch(build, lineage);
      const remotes = await remotesOf(build.repository, github);
      const target = { context: build, collecting, github, remotes, warn: context.warn };
      const options = { base, title, draft, closes: closes?.filter(Boolean) };
      const intervalMs = interval * 1000;
      const first = await (stays
        ? fileWithRetries(target, options, intervalMs)
        : file(target, options));

      const reassigned: string[] = [];
      const head = await headOf(project.root);
      const reassign = async (targets: string[]): Promise<void> => {
        await refuseMovedHead(target, head);
        const order = { ...launch, targets, workflow: lineage[0] };
        // These workers read what others wrote, and have no use for the sign-in.
        const env = withoutTokens(context.env);
        const launched = await launchCells(
          order,
          Object.assign(Object.create(context) as Context, { env }),
        );
        const [error] = launched.findings ?? [];
        if (error) throw new Refusal("unreadable", `Correct ${error.file}: ${error.message}`);
        reassigned.push(...targets);
        for (const line of describeLaunch(launched.data).split("\n")) context.report(line);
      };
      const watcher = new PullRequestWatcher(target, first, {
        reassign: watch ? reassign : undefined,
        mergeBy: merge ? method : undefined,
        trusted: trust,
        intervalMs,
      });
      if (stays) context.report(`Watching ${first.pull.html_url}`);
      const ending: Ending = stays ? await watcher.keep() : { state: "open" };

      const { pull, account, isNew: created } = watcher.filing;
      const faults = faultsIn(account);
      if (!stays && faults.length > 0)
        context.warn(`The gate has not passed it: ${listed(faults)}.`);
      const data = {
        ...{ number: pull.number, url: pull.html_url, branch, base: pull.base.ref, created },
        ...{ commit: account.commit, closes: [...watcher.filing.closes], reassigned, ...ending },
      };
      return { data, ok: !merge || ending.state === "merged", next: stepsAfter(data) };
    } finally {
      place?.leave();
    }
  },

  describe({ url, branch, base, created, state, reassigned, obstacle }) {
    const verb = { open: created ? "Opened" : "Updated", merged: "Merged", closed: "Closed" }[
      state
    ];
    return [
      `${verb} ${url} (${branch} into ${base}).`,
      reassigned.length > 0 && `Reassigned: ${[...new Set(reassigned)].join(", ")}.`,
      obstacle && `Not merged. ${obstacle}`,
    ]
      .filter(Boolean)
      .join("\n");
  },
});

async function collectionNamed(
  { project, repository }: BuildContext,
  name: string | undefined,
  cwd: string,
): Promise<Collection> {
  const all = await collectionsIn(project, repository);
  const isBranch = name?.startsWith(repository.branchPrefix) === true;
  const id = name === undefined || isBranch ? undefined : workflowNamed(project, name, cwd).id;
  const found = all.filter(({ branch, lineage }) => {
    if (isBranch) return branch === name;
    return id === undefined ? lineage.length === 1 : lineage.at(-1) === id;
  });
  const [first, second] = found;
  if (first && !second) return first;
  const others = (second ? found : all).map(({ branch }) => branch);
  const next = others.map((branch) => ({
    command: `mycelium pr ${branch}`,
    why: "files that one",
  }));
  if (second) throw new Refusal("usage", `Name one branch: ${listed(others)}.`, next.slice(0, 3));
  if (isBranch)
    throw new Refusal("unknown-name", `${name} is no workflow's branch.`, next.slice(0, 3));
  throw new Refusal("not-waiting", `Nothing is built${id === undefined ? "" : ` for ${id}`} yet.`, [
    {
      command: `mycelium work${id === undefined ? "" : ` ${idWord(id)}`}`,
      why: "makes its branch",
    },
  ]);
}

/** A launch takes the user's HEAD into the branch, which is then pushed. */
async function refuseMovedHead(
  { context: build, collecting }: PullRequestTarget,
  atStart: string,
): Promise<void> {
  const head = await headOf(build.repository.top);
  if (head === atStart) return;
  if ((await mergeBase(build.repository, head, await collecting.tip())) === head) return;
  throw new Refusal(
    "dirty-tree",
    "A cell needs a worker, but your checkout has moved since this watch began, and a launch would publish its commits.",
    [
      {
        command: `mycelium pr ${collecting.name} --watch`,
        why: "goes on, with your present commit",
      },
    ],
  );
}

function stepsAfter({ state, branch, base }: PrData): NextStep[] {
  if (state === "merged")
    return [{ command: "git pull", why: `on ${base}, brings the merge here` }];
  if (state === "closed") return [];
  return [
    {
      command: `mycelium pr ${branch} --watch`,
      why: "gives failed checks and comments to workers",
    },
    { command: `mycelium pr ${branch} --merge`, why: "merges it once it is green" },
  ];
}
