import { type Collection, collectionsIn } from "../../authoring/conductors.js";
import { workflowNamed } from "../../authoring/selection.js";
import { BRANCH_PREFIX } from "../../project/git/branch-names.js";
import { git } from "../../project/git/git.js";
import { mergeBase, requireRepository } from "../../project/git/repository.js";
import { withoutTokens } from "../../project/github/gh.js";
import { openGitHub } from "../../project/github/github.js";
import { remotesOf } from "../../project/github/remotes.js";
import { claim } from "../../project/journal/turns.js";
import { type NextStep, Refusal } from "../../project/refusal.js";
import { idWord } from "../../project/shell-word.js";
import { CollectingBranch } from "../../workers/collecting.js";
import { faultsIn } from "../../workers/pull-request/account.js";
import { file, type Outpost } from "../../workers/pull-request/filing.js";
import { type Ending, fileInTheEnd, Vigil } from "../../workers/pull-request/vigil.js";
import { listed, type Workshop, workshopOf } from "../../workers/workshop.js";
import type { Context, Outcome } from "../command.js";
import { describeLaunch } from "../terms/launch.js";
import { launchCells } from "./work.js";
import type { PrData, PrInput } from "../pr.js";
import { projectFor } from "./targets.js";

/** GitHub's hourly limit has always been reset by then. */
const LONG_PATIENCE_MS = 61 * 60_000;

export async function pullRequest(input: PrInput, context: Context): Promise<Outcome<PrData>> {
  const { workflow, base, title, closes, draft, watch, trust = [], merge, ...rest } = input;
  const { method = "merge", interval = 20, ...crew } = rest;
  if (draft && merge) throw new Refusal("usage", "A draft cannot be merged: leave one flag out.");
  const project = projectFor(workflow, context.cwd);
  const workshop = workshopOf(project, await requireRepository(project.root), context);
  const { lineage, branch } = await collectionNamed(workshop, workflow, context.cwd);
  const stays = watch === true || merge === true;
  const place = stays ? claim(workshop.journal, `watch ${branch}`) : undefined;
  if (stays && !place) throw new Refusal("at-work", `Another process watches ${branch} already.`);
  try {
    const session = { ...workshop, cwd: project.root };
    const github = await openGitHub(session, stays ? LONG_PATIENCE_MS : undefined);
    const collecting = new CollectingBranch(workshop, lineage);
    const remotes = await remotesOf(workshop.repository, github);
    const outpost = { workshop, collecting, github, remotes, warn: context.warn };
    const wish = { base, title, draft, closes: closes?.filter(Boolean) };
    const intervalMs = interval * 1000;
    const first = await (stays ? fileInTheEnd(outpost, wish, intervalMs) : file(outpost, wish));

    const reassigned: string[] = [];
    const head = await git(project.root, ["rev-parse", "HEAD"]);
    const reassign = async (targets: string[]): Promise<void> => {
      await refuseMovedHead(outpost, head);
      const order = { ...crew, targets, workflow: lineage[0] };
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
    const vigil = new Vigil(outpost, first, {
      reassign: watch ? reassign : undefined,
      mergeBy: merge ? method : undefined,
      trusted: trust,
      intervalMs,
    });
    if (stays) context.report(`Watching ${first.pull.html_url}`);
    const ending: Ending = stays ? await vigil.keep() : { state: "open" };

    const { pull, account, isNew: created } = vigil.filing;
    const faults = faultsIn(account);
    if (!stays && faults.length > 0) context.warn(`The gate has not passed it: ${listed(faults)}.`);
    const data = {
      ...{ number: pull.number, url: pull.html_url, branch, base: pull.base.ref, created },
      ...{ commit: account.commit, closes: [...vigil.filing.closes], reassigned, ...ending },
    };
    return { data, ok: !merge || ending.state === "merged", next: stepsAfter(data) };
  } finally {
    place?.leave();
  }
}

async function collectionNamed(
  { project, repository }: Workshop,
  name: string | undefined,
  cwd: string,
): Promise<Collection> {
  const all = await collectionsIn(project, repository);
  const isBranch = name?.startsWith(BRANCH_PREFIX) === true;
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
async function refuseMovedHead({ workshop, collecting }: Outpost, atStart: string): Promise<void> {
  const head = await git(workshop.repository.top, ["rev-parse", "HEAD"]);
  if (head === atStart) return;
  if ((await mergeBase(workshop.repository, head, await collecting.tip())) === head) return;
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
