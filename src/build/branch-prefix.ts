// The setting `branchPrefix`. The repository records the one that its branches have, so that a
// change of the setting loses no work: the next launch renames them.
import { collectingBranch, withoutPrefix } from "../git/branch-names.js";
import { git } from "../git/git.js";
import { ourBranches, refsUnder } from "../git/our-branches.js";
import { branchPrefixFileOf } from "../git/repository.js";
import type { BuildContext } from "../project/build-context.js";
import { SETTINGS_FILE } from "../project/settings.js";
import { Refusal } from "../system/refusal.js";
import { replaceText } from "../system/text-file.js";
import { inWorktreeTurn } from "./collecting.js";
import { launchersIn } from "./run.js";

/** Refuses where a branch of the user's has a name that one of ours needs, or a part of that name. */
export async function refuseBranchesInTheWay({ project, repository }: BuildContext): Promise<void> {
  const { settings, catalog } = project;
  const [refs, ours] = await Promise.all([
    refsUnder(repository, `refs/heads/${settings.branchPrefix.replace(/\/.*/, "")}`),
    ourBranches({ ...repository, branchPrefix: settings.branchPrefix }),
  ]);
  const existing = [...refs.keys()].map((ref) => ref.slice("refs/heads/".length));
  for (const { id } of catalog.workflows()) {
    const wanted = collectingBranch(settings, [id]);
    const inTheWay = existing.find((name) =>
      name === wanted
        ? !ours.has(name)
        : wanted.startsWith(`${name}/`) || name.startsWith(`${wanted}/`),
    );
    if (inTheWay === undefined) continue;
    const other = inTheWay === "cells" ? "workers/" : "cells/";
    throw new Refusal(
      "bad-settings",
      `Git cannot make the branch ${wanted}, since you have one named ${inTheWay}. Set "branchPrefix" in ${SETTINGS_FILE} to another, such as "${other}", or rename yours.`,
    );
  }
}

/** Gives the project's branches the prefix that the settings ask for, and a context that knows it. */
export async function withWantedPrefix(context: BuildContext): Promise<BuildContext> {
  const { project, repository, journal, report, warn } = context;
  const { branchPrefix } = project.settings;
  if (branchPrefix === repository.branchPrefix) return context;
  await refuseBranchesInTheWay(context);
  await inWorktreeTurn(context, async () => {
    // Other projects of the repository have branches too.
    const tops = project.catalog.workflows().map(({ id }) => collectingBranch(repository, [id]));
    const branches = [...(await ourBranches(repository)).keys()].filter((branch) =>
      tops.some((top) => `${branch}.`.startsWith(`${top}.`)),
    );
    if (branches.length > 0 && launchersIn(journal.read()).length > 0) {
      const message = `"branchPrefix" has changed, and work is running on the old branches. Wait for its end.`;
      throw new Refusal("at-work", message);
    }
    for (const branch of branches) {
      const name = branchPrefix + withoutPrefix(branch);
      await git(repository.top, ["branch", "--move", branch, name]);
      report(`Renamed ${branch} to ${name}.`);
      const pull = journal.read().filings.get(branch)?.pull;
      if (pull !== undefined) warn(`Pull request ${pull} stays on ${branch}, and gets no updates.`);
    }
    replaceText(branchPrefixFileOf(repository), branchPrefix);
  });
  return { ...context, repository: { ...repository, branchPrefix } };
}
