import { historyRef } from "../../git/branch-names.js";
import { NEW_CYCLE } from "../../journal/cycle.js";
import { hasSameCode } from "../cell-branch.js";
import { loggerOf } from "../cell-log.js";
import type { Job } from "../job.js";
import type { BuildResources, Resources } from "../resources.js";
import { mailOf } from "./mail.js";
import { cycleOf, moveCycle, Turns } from "./turn.js";

/** What workflows/tdd-cell.yaml needs, on top of what every job has. */
export function cycleResourcesOf(job: Job, ordinary: BuildResources): Resources {
  const { context, cell, worktree } = job;
  const mail = mailOf(job);
  const turns = new Turns(job, mail);
  return {
    ...ordinary,
    git: {
      ...ordinary.git,
      merge(delivery) {
        const built = cycleOf(job).built.map((title) => `- ${title}\n`);
        const log = `Its phases: git log ${historyRef(worktree.branch, delivery.commit)}`;
        return ordinary.git.merge({
          ...delivery,
          story: `Built test-first:\n${built.join("")}\n${log}`,
        });
      },
    },
    cycle: {
      now: () => cycleOf(job),
      move: (changes) => moveCycle(job, changes),
      async standOn(base) {
        const earlier = cycleOf(job).base;
        // Someone else's code takes the place of the branch's, and the plan was not made for it.
        const isOutdated = earlier !== "" && !(await hasSameCode(context, cell, earlier, base));
        if (isOutdated)
          loggerOf(
            context,
            cell.id,
            "launcher",
          )("its files were changed meanwhile, so it is planned anew");
        moveCycle(job, {
          ...(isOutdated && { ...NEW_CYCLE, refusals: cycleOf(job).refusals }),
          base,
        });
        if (cycleOf(job).next !== "decide") mail.withdrawChanges();
      },
      blamesTests({ check, summary, detail = "" }) {
        const names = (file: string): boolean => `${summary} ${detail}`.includes(file);
        return (
          ["teeth", "skipped"].includes(check) ||
          (check !== "tests" && names(cell.files.test) && !names(cell.files.source))
        );
      },
    },
    turn: (step, failure) => turns.take(step, failure),
    mail,
  };
}
