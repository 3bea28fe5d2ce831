// Each written cell of the examples, built again from its brief alone.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "../../src/commands/test.js";
import { work } from "../../src/commands/work.js";
import { collectingBranch, DEFAULT_BRANCH_PREFIX } from "../../src/git/branch-names.js";
import { requireRepository } from "../../src/git/repository.js";
import { journalOf } from "../../src/journal/journal.js";
import { cellsOfProject, type ProjectCell } from "../../src/project/cells.js";
import { openProject } from "../../src/project/project.js";
import { REPOSITORY } from "../steps.js";
import type { Score, Task, Trial } from "./trial.js";

export function buildTasks(): Task[] {
  return readdirSync(join(REPOSITORY, "examples")).flatMap((example) => {
    const root = join(REPOSITORY, "examples", example);
    return [...cellsOfProject(openProject(root)).values()]
      .filter(({ files }) => existsSync(join(root, files.test)))
      .map((cell): Task => {
        return { kind: "build", example, name: cell.id, run: (trial) => rebuild(trial, cell) };
      });
  });
}

/** It passes where the gate lets it through, and so do the example's tests, which it never saw. */
async function rebuild(trial: Trial, { id, files }: ProjectCell): Promise<Score> {
  trial.git("rm", files.source, files.test);
  trial.git("commit", "--no-verify", "--no-gpg-sign", "--message=Take a cell out");
  const { model, dollars: cellDollars } = trial.terms;
  const { data } = await trial.run(work, {
    targets: [id],
    agent: "builtin",
    model,
    cellDollars,
    crossCheck: false,
  });
  const [cell] = data.cells;
  if (!cell) throw new Error("The example has errors.");
  const { usage = [], message: why } = cell;
  if (cell.state !== "passing") {
    const { outages } = journalOf(trial.root, await requireRepository(trial.root)).read();
    return { result: outages.length > 0 ? "unjudged" : "failed", why, usage };
  }
  trial.git(
    "checkout",
    collectingBranch({ branchPrefix: DEFAULT_BRANCH_PREFIX }, [cell.workflow]),
    "--",
    files.source,
  );
  trial.git("checkout", "HEAD~", "--", files.test);
  if ((await trial.run(test, { target: id })).ok) return { result: "passed", usage };
  return { result: "failed", why: "It passes the gate, but not the example's own tests.", usage };
}
