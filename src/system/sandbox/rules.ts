// What a sandbox allows, in terms that suit every system's.
import { existsSync, realpathSync } from "node:fs";
import { sep } from "node:path";

export type Access = "hidden" | "read" | "write";

/** It holds for all below its path, but for what a deeper rule names. */
export interface Rule {
  /** A real path. */
  readonly path: string;
  readonly access: Access;
  /** The path as it was given, which may lead through a link. */
  readonly given: string;
  /** True where the user has named it, so that the sockets in it are within reach too. */
  readonly hasSockets?: boolean;
}

/** Whatever no rule names can be read, and not written. */
export interface Confinement {
  /** From the shallowest to the deepest. Of two for one path, the later holds. */
  readonly rules: readonly Rule[];
  readonly hasNetwork: boolean;
}

/** A rule for each of these paths that exists. */
export function rulesFor(access: Access, paths: readonly (string | undefined)[]): Rule[] {
  return [...new Set(paths)].flatMap((given) => {
    try {
      return given && existsSync(given) ? { path: realpathSync.native(given), access, given } : [];
    } catch {
      return [];
    }
  });
}

export function inOrder(rules: readonly Rule[]): Rule[] {
  return rules.toSorted((one, other) => one.path.length - other.path.length);
}

export function ruleAt(rules: readonly Rule[], path: string): Rule | undefined {
  return rules.findLast((rule) => isWithin(rule.path, path));
}

/** True for the folder itself, too. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
