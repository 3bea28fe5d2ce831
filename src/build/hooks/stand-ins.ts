import { filesBehind, verificationOf } from "../../gate/verification.js";
import { readCommitted } from "../../git/committed-files.js";
import { fromTop, type BuildContext } from "../../project/build-context.js";
import { integrationTestOf } from "../../project/cell-files.js";
import { contractFileOf, stubOf } from "../../scaffold/templates.js";
import { testFileOf } from "../../scaffold/test-template.js";

/** By path from the top. Undefined removes the file. */
export type StandIns = ReadonlyMap<string, string | undefined>;

/**
 * What lets a hook that checks the whole project pass while cells are unfinished: each is a stub,
 * and its tests are skipped, as are those of its workflows. None of this is ever committed.
 */
export async function standInsFor(context: BuildContext, tree: string): Promise<StandIns> {
  const { project, repository, around } = context;
  const ledger = context.journal.read();
  const cells = [...context.cells.values()];
  const workflows = project.catalog.workflows();
  const read = await readCommitted(repository, tree, [
    ...cells.flatMap((cell) => filesBehind(cell, ledger)),
    ...workflows.map((workflow) => integrationTestOf(project, workflow)),
  ]);
  const texts = new Map<string, string | undefined>();
  const skipTests = (file: string, text = read(file)): void => {
    texts.set(file, /\.[cm]?[jt]sx?$/.test(file) ? text?.replace(TEST_CALL, "$&.skip") : undefined);
  };
  for (const cell of cells) {
    const { kind } = verificationOf(cell, read, ledger);
    if (kind !== "unwritten" && kind !== "stale" && kind !== "failing") continue;
    const { contract, source, test } = cell.files;
    if (kind === "unwritten" || cell.language) skipTests(test);
    else {
      texts.set(contract, contractFileOf(cell, around)).set(source, stubOf(cell, around));
      skipTests(test, testFileOf(cell, around));
    }
    for (const workflow of workflows.filter(({ id }) => cell.workflows.includes(id)))
      skipTests(integrationTestOf(project, workflow));
  }
  const changed = [...texts].filter(([file, text]) => text !== read(file));
  return new Map(changed.map(([file, text]) => [fromTop(context, file), text]));
}

const TEST_CALL = /^[ \t]*(it|test)(?=\(|\.each\b)/gm;
