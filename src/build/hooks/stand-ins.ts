import { filesBehind, verificationOf } from "../../gate/verification.js";
import { readCommitted } from "../../git/committed-files.js";
import { fromTop, type BuildContext } from "../../project/build-context.js";
import { integrationTestOf } from "../../project/cell-files.js";
import { formatted } from "../../scaffold/formatter.js";
import { isUnwritten } from "../../scaffold/marks.js";
import { contractFileOf, stubOf } from "../../scaffold/templates.js";
import { testFileOf } from "../../scaffold/test-template.js";

/** By path from the top. Undefined removes the file. */
export type StandIns = ReadonlyMap<string, string | undefined>;

const UNFINISHED = ["unwritten", "stale", "failing"];

/**
 * What may let a hook that checks the whole project pass while cells are unfinished, mildest first.
 * Their tests are skipped, with those of their workflows. Then old code, which may no longer
 * type-check, gives way to a stub too. None of this is ever committed.
 */
export async function* standInsFor(
  context: BuildContext,
  { tree, isTrial }: { tree: string; isTrial?: boolean },
): AsyncGenerator<StandIns> {
  const { project, repository, around } = context;
  const ledger = context.journal.read();
  const cells = [...context.cells.values()];
  const workflows = project.catalog.workflows();
  const read = await readCommitted(repository, tree, [
    ...cells.flatMap((cell) => filesBehind(cell, ledger)),
    ...workflows.map((workflow) => integrationTestOf(project, workflow)),
  ]);
  // Before a launch, code that nobody has tried yet may be what it is to mend.
  const kinds = isTrial ? [...UNFINISHED, "unverified"] : UNFINISHED;
  const unfinished = cells.filter((cell) =>
    kinds.includes(verificationOf(cell, read, ledger).kind),
  );
  const texts = new Map<string, string | undefined>();
  const fromTheTop = (): StandIns =>
    new Map([...texts].map(([file, text]) => [fromTop(context, file), text]));

  const tests = [
    ...unfinished.map(({ files }) => files.test),
    ...workflows
      .filter(({ id }) => unfinished.some((cell) => cell.workflows.includes(id)))
      .map((workflow) => integrationTestOf(project, workflow)),
  ];
  for (const file of tests.filter((one) => read(one) !== undefined))
    texts.set(file, /\.[cm]?[jt]sx?$/.test(file) ? skipped(read(file)) : undefined);
  if (texts.size > 0) yield fromTheTop();

  const old = unfinished.filter(
    (cell) => !cell.language && !isUnwritten(cell, read(cell.files.source)),
  );
  for (const cell of old) {
    const { contract, source, test } = cell.files;
    const generated = [
      [contract, contractFileOf(cell, around)],
      [source, stubOf(cell, around, texts.get(source) ?? read(source))],
      ...(read(test) === undefined ? [] : [[test, testFileOf(cell, around)] as const]),
    ] as const;
    for (const [file, text] of generated)
      texts.set(file, await formatted(project.root, file, text));
    if (texts.has(test)) texts.set(test, skipped(texts.get(test)));
  }
  if (old.length > 0) yield fromTheTop();
}

/** A runner may fail where it finds no test at all, so they are skipped and not removed. */
function skipped(tests = ""): string {
  return tests.replace(TEST_CALL, "$&.skip");
}

const TEST_CALL = /^[ \t]*(it|test)(?=\(|\.each\b)/gm;
