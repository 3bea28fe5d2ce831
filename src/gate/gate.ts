import { join, posix } from "node:path";
import { readCommitted } from "../git/committed-files.js";
import { entriesIn, isPlainFile, pathsChangedBetween } from "../git/trees.js";
import type { Failure } from "../journal/events.js";
import type { Role } from "../journal/roles.js";
import { fromTop, type BuildContext } from "../project/build-context.js";
import type { ProjectCell } from "../project/cells.js";
import { dependenciesIn } from "../project/toolchain.js";
import { isUnwritten } from "../scaffold/marks.js";
import { stubOf } from "../scaffold/templates.js";
import { listed } from "../syntax/words.js";
import { replaceText } from "../system/text-file.js";
import type { Check } from "./check.js";
import { checksOfTrial, verifyAt } from "./clean-checkout.js";
import { packageRequest } from "./files-check.js";
import type { Checkout } from "./test-run.js";
import { checkTests } from "./tests-check.js";
import { skipping, type CheckedVerdict } from "./verify.js";

const PACKAGE_FILES = /(^|\/)(package(-lock)?\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$/;

/** One worker's turn, as commits. */
export interface Delivery {
  /** The collecting branch's commit that `start` was made on. */
  readonly base: string;
  readonly start: string;
  readonly commit: string;
  /** The body of the message with which it is merged. */
  readonly story?: string;
}

/** Judges a worker's commit. It takes no word from the worker, and runs nothing in its worktree. */
export async function passGate(
  context: BuildContext,
  cell: ProjectCell,
  delivery: Delivery,
  { isChange }: { isChange: boolean },
): Promise<CheckedVerdict> {
  const onOldCode: Check = async (_, checkout) => ({
    failure: await checkOldCodeFails(context, cell, delivery, checkout, isChange),
  });
  const last = [isChange ? "change" : "teeth", onOldCode] as const;
  const trial = { delivered: true, finally: isChange || cell.language ? [last] : [] };
  const failure = await checkOwnership(context, cell, delivery);
  const rest = failure
    ? { failure, warnings: [], checks: skipping(checksOfTrial(context, cell, trial)) }
    : await verifyAt(context, delivery.commit, cell, trial);
  const ownership = { name: "ownership", result: failure ? "failed" : "passed" } as const;
  const verdict = { ...rest, checks: [ownership, ...rest.checks] };
  context.journal.append({ type: "judged", cell: cell.id, ...verdict });
  return verdict;
}

/**
 * A change needs a test that the old code fails. So does a first version in another language,
 * whose tests cannot be tried on stand-ins: there the old code is the stub.
 */
async function checkOldCodeFails(
  context: BuildContext,
  cell: ProjectCell,
  { base }: Delivery,
  checkout: Checkout,
  isChange: boolean,
): Promise<Failure | undefined> {
  const { source } = cell.files;
  const old = (await readCommitted(context.repository, base, [source]))(source);
  if (!isChange && !isUnwritten(cell, old)) return undefined;
  replaceText(join(checkout.folder, source), old ?? stubOf(cell, context.around));
  if ((await checkTests(cell, checkout)).failure) return undefined;
  return isChange
    ? {
        check: "change",
        summary: "Its tests pass on the old code too: add one that shows the change.",
      }
    : {
        check: "teeth",
        summary: "Its tests pass on the stub too: assert what the cell should give.",
      };
}

/** `owner` narrows the cell's two files to those of one role. */
export async function checkOwnership(
  context: BuildContext,
  cell: ProjectCell,
  { start, commit }: Omit<Delivery, "base">,
  owner?: { role: Role; files: readonly string[] },
): Promise<Failure | undefined> {
  const files = owner?.files ?? [cell.files.source, cell.files.test];
  const own = files.map((file) => fromTop(context, file));
  const [changed, entries] = await Promise.all([
    pathsChangedBetween(context.repository, start, commit),
    entriesIn(context.repository, commit, own),
  ]);
  const foreign = changed.filter((path) => !own.includes(path));
  const requested = await packagesAdded(context, { start, commit }, foreign);
  if (requested.length > 0) return packageRequest(requested);
  if (foreign.length > 0) {
    return {
      check: "ownership",
      summary: `It changed files that are not the ${owner?.role ?? "cell"}'s: ${listed(foreign)}.`,
      detail: `Those changes are undone for the next attempt. Only ${files.join(" and ")} may change.`,
    };
  }
  const linked = [...entries].find(([, entry]) => entry && !isPlainFile(entry));
  return (
    linked && {
      check: "ownership",
      summary: `${linked[0]} must be a plain file, not a link or a folder.`,
    }
  );
}

/** A worker that did nothing foreign but add dependencies is asking for them. */
async function packagesAdded(
  { repository }: BuildContext,
  { start, commit }: Omit<Delivery, "base">,
  foreign: readonly string[],
): Promise<string[]> {
  if (foreign.length === 0 || !foreign.every((path) => PACKAGE_FILES.test(path))) return [];
  const files = foreign
    .filter((path) => path.endsWith("package.json"))
    .map((path) => posix.relative(`/${repository.prefix}`, `/${path}`));
  const namesAt = async (revision: string): Promise<string[]> =>
    files.map(await readCommitted(repository, revision, files)).flatMap(dependenciesIn);
  const known = await namesAt(start);
  return (await namesAt(commit)).filter((name) => !known.includes(name));
}
