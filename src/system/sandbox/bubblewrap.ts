// Linux's sandbox: the arguments of `bwrap`.
import { lstatSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { readProc } from "../processes/identity.js";
import { ruleAt, rulesFor, type Confinement, type Rule } from "./rules.js";

export function bubblewrapArguments({ rules, hasNetwork }: Confinement): string[] {
  return [
    // Among its own processes, it cannot read the launcher's environment from /proc.
    ...["--unshare-all", ...(hasNetwork ? ["--share-net"] : [])],
    // Root would otherwise keep the right to undo the mounts.
    ...["--cap-drop", "ALL"],
    ...["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
    ...rules.flatMap((rule, index) => mountOf(rule, rules.slice(0, index))),
    // A link in a hidden folder is gone, so what it led to takes its place.
    ...rules.filter((rule) => isLostLink(rule, rules)).flatMap((rule) => bind(rule, rule.given)),
    ...socketsInSight(rules).flatMap((socket) => ["--ro-bind", "/dev/null", socket]),
    "--",
  ];
}

/** Leaves a program all that it has, but for what these rules say. */
export function looseArguments(rules: readonly Rule[]): string[] {
  const mounts = rules.flatMap((rule) => bind(rule, rule.path));
  return ["--unshare-user-try", "--dev-bind", "/", "/", ...mounts, "--"];
}

function mountOf(rule: Rule, above: readonly Rule[]): string[] {
  const { path, access } = rule;
  if (access === (ruleAt(above, path)?.access ?? "read")) return [];
  if (access !== "hidden") return bind(rule, path);
  const isFile = statSync(path, { throwIfNoEntry: false })?.isFile();
  return isFile ? ["--dev-bind", "/dev/null", path] : ["--tmpfs", path];
}

function bind({ path, access }: Rule, place: string): string[] {
  return [access === "write" ? "--bind-try" : "--ro-bind-try", path, place];
}

function isLostLink({ path, access, given }: Rule, rules: readonly Rule[]): boolean {
  return access !== "hidden" && given !== path && ruleAt(rules, given)?.access === "hidden";
}

/** A read-only mount keeps nobody from connecting to a socket, so each is covered. */
function socketsInSight(rules: readonly Rule[]): string[] {
  const table = Buffer.from(readProc("net/unix") ?? "", "latin1").toString();
  const bound = [...table.matchAll(/^(?:\S+ +){7}(\/.*)$/gm)].map(([, path]) => path);
  const paths = rulesFor("hidden", bound).map(({ path }) => path);
  return [...new Set(paths)].filter((path) => {
    const rule = ruleAt(rules, path);
    return rule?.access !== "hidden" && !rule?.hasSockets && isOpenSocket(path);
  });
}

/** In a sandbox, even root is kept out of another user's private folder. */
function isOpenSocket(path: string): boolean {
  const folder = statSync(dirname(path), { throwIfNoEntry: false });
  const mayEnter = folder && (folder.uid === process.getuid?.() || (folder.mode & 0o011) !== 0);
  return mayEnter === true && lstatSync(path, { throwIfNoEntry: false })?.isSocket() === true;
}
