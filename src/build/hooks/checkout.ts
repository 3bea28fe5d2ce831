// Where the user's hooks run: a checkout that holds the commit to be judged, and else looks like theirs.
import * as fs from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import { checkOut, CHECKOUT_SLOT, CHECKOUTS_FOLDER } from "../../gate/checkout.js";
import { changesIn } from "../../git/checkouts.js";
import { gitFields } from "../../git/git.js";
import { refsUnder } from "../../git/our-branches.js";
import { inTurn } from "../../journal/turns.js";
import { outsideFolder, type BuildContext } from "../../project/build-context.js";
import { isWithin } from "../../system/sandbox/rules.js";

/** What git would show a hook. */
export interface Staging {
  readonly branch: string;
  readonly head: string;
  /** The other parent of a merge. */
  readonly mergeHead?: string;
  /** What is staged, and is in the files. */
  readonly tree: string;
  /** The paths in which that differs from `head`. */
  readonly staged: readonly string[];
}

const SLOT = "hooks";
/** A folder past either of these is linked and not copied. */
const MOST_ENTRIES = 2000;
const MOST_BYTES = 20_000_000;

/** Lends the checkout. There is one, since hooks are not written to run side by side. */
export function withHookCheckout<T>(
  context: BuildContext,
  staging: Staging,
  work: (top: string) => Promise<T>,
): Promise<T> {
  const { journal, signal } = context;
  return inTurn(journal, { queue: `${CHECKOUT_SLOT} ${SLOT}`, signal }, async () => {
    const holder = outsideFolder(context, CHECKOUTS_FOLDER, SLOT);
    const top = await checkOut(context, holder, staging.tree);
    const lent = await filesBesideGit(context, top, staging.staged);
    try {
      await makeRepository(context, top, staging);
      fs.copyFileSync(join(holder, "index"), join(top, ".git/index"));
      for (const path of lent) lend(join(context.repository.top, path), join(top, path));
      return await work(top);
    } finally {
      // They may hold credentials.
      for (const path of [".git", ...lent]) remove(join(top, path));
    }
  });
}

/**
 * A repository of its own, with the user's objects, settings and a copy of their refs. So a hook that
 * stashes, as lint-staged does, or that commits or resets, changes nothing of theirs.
 */
async function makeRepository(
  { repository }: BuildContext,
  top: string,
  { branch, head, mergeHead }: Staging,
): Promise<void> {
  const { commonFolder } = repository;
  const own = join(top, ".git");
  remove(own);
  const [refs, settings] = await Promise.all([
    refsUnder(repository, "refs/heads", "refs/remotes", "refs/tags"),
    // Asked of the user's checkout, since which settings apply can depend on the folder.
    gitFields(repository.top, ["config", "--list", "-z"], { hooks: true }),
  ]);
  refs.set(`refs/heads/${branch}`, head);
  const format =
    head.length === 40
      ? []
      : ["core.repositoryformatversion\n1", "extensions.objectformat\nsha256"];
  const files = {
    HEAD: `ref: refs/heads/${branch}`,
    config: [...format, ...settings.filter((one) => !NOT_INHERITED.test(one))]
      .map(asConfigText)
      .join(""),
    "objects/info/alternates": join(commonFolder, "objects"),
    "packed-refs": [...refs].map(([ref, id]) => `${id} ${ref}`).join("\n"),
    ...(mergeHead && { MERGE_HEAD: mergeHead }),
  };
  for (const folder of ["objects/info", "refs"])
    fs.mkdirSync(join(own, folder), { recursive: true });
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(join(own, name), `${text}\n`);
  for (const name of ["hooks", "info", "shallow", "lfs", "git-crypt"]) {
    const from = join(commonFolder, name);
    if (!fs.existsSync(from)) continue;
    if (name === "lfs") fs.symlinkSync(from, join(own, name), "junction");
    else fs.cpSync(from, join(own, name), { recursive: true });
  }
}

/** Settings that say where a repository lies and how it is kept, and those that are read already. */
const NOT_INHERITED =
  /^(include|includeif|extensions)\.|^core\.(repositoryformatversion|bare|worktree|hookspath|sparsecheckout|fsmonitor)(\n|$)/;

/** A setting as `git config --list -z` gives it. */
function asConfigText(setting: string): string {
  const [key = "", value = "true"] = setting.split(/\n(.*)/s);
  const [, section, subsection, name] = /^([^.]+)\.(?:(.*)\.)?([^.]+)$/s.exec(key) ?? [];
  const quoted = (text: string): string =>
    `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  const header = subsection === undefined ? section : `${section} ${quoted(subsection)}`;
  return `[${header}]\n${name} = ${quoted(value)}\n`;
}

/** What the user's checkout has and no commit does: all that git ignores, and unsaved tool settings. */
async function filesBesideGit(
  { repository, cellPaths }: BuildContext,
  top: string,
  staged: readonly string[],
): Promise<string[]> {
  const listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const [ignored, changes] = await Promise.all([
    gitFields(repository.top, listing),
    changesIn(repository.top),
  ]);
  const homes = [".", posix.dirname(`${repository.prefix}file`)];
  const taken = new Set([...staged, ...cellPaths]);
  const settings = changes
    .map(({ path }) => path)
    .filter((path) => homes.includes(posix.dirname(path)) && !taken.has(path))
    .filter((path) => fs.statSync(join(repository.top, path), { throwIfNoEntry: false })?.isFile());
  const missing = ignored
    .map((path) => path.replace(/\/$/, ""))
    .filter((path) => !exists(join(top, path)) && !isWithin(join(repository.top, path), top));
  return [...missing, ...settings];
}

/** A copy where that is quick, so that a hook which builds writes nothing into the user's checkout. */
function lend(from: string, to: string): void {
  const stats = fs.lstatSync(from, { throwIfNoEntry: false });
  if (!stats) return;
  fs.mkdirSync(dirname(to), { recursive: true });
  if (stats.isFile() && stats.size <= MOST_BYTES) fs.copyFileSync(from, to);
  else if (exists(to)) return;
  else if (!stats.isDirectory()) link(from, to);
  else {
    // The folder itself is never a link, through which a hook would empty the user's own.
    const put = isSmall(from) ? lend : link;
    fs.mkdirSync(to);
    for (const name of fs.readdirSync(from)) put(join(from, name), join(to, name));
  }
}

/** A relative link stays one where it can, and so leads to the commit's own files. */
function link(from: string, to: string): void {
  const target = fs.lstatSync(from).isSymbolicLink() ? fs.readlinkSync(from) : from;
  const isHere = fs.existsSync(resolve(dirname(to), target));
  if (process.platform === "win32" && fs.statSync(from).isFile()) fs.copyFileSync(from, to);
  else fs.symlinkSync(isHere ? target : from, to, "junction");
}

function isSmall(folder: string): boolean {
  const paths = [folder];
  let bytes = 0;
  for (const path of paths) {
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    bytes += stats?.size ?? 0;
    if (stats?.isDirectory()) for (const name of fs.readdirSync(path)) paths.push(join(path, name));
    if (paths.length > MOST_ENTRIES || bytes > MOST_BYTES) return false;
  }
  return true;
}

function exists(path: string): boolean {
  return fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function remove(path: string): void {
  fs.rmSync(path, { recursive: true, force: true, maxRetries: 5 });
}
