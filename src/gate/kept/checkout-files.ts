// The files of one checkout, as the code that runs in it finds them.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import type { Dirent } from "node:fs";
import { join, relative, resolve } from "node:path";
import { listFilesNow } from "../../git/list-files.js";
import type { Project } from "../../project/project.js";
import { declaresGlobals, SCRIPT } from "../../project/source/file-kinds.js";
import { foldersUpFrom } from "../../project/toolchain.js";
import { hasCode } from "../../system/text-file.js";
import type { Checkout } from "../checkout.js";
import { isTemporaryFile } from "../runners/temporary-files.js";

interface Version {
  /** Changes whenever the file is written. */
  readonly stamp: string;
  readonly digest: string;
  readonly declaresGlobals: boolean;
}

export const DECLARATIONS = /\.d\.[cm]?ts$/;

/** A larger file is known by its stamp. */
const MOST_BYTES = 50_000_000;
const UNLISTED = new Set([".git", "node_modules", ".DS_Store"]);

/** By absolute path, for one command. A clean checkout is used again, with most of its files as they were. */
const versionsOf = new WeakMap<Project, Map<string, Version>>();

/** What is left of a module's path, however an import spells it. A cell's contract goes with its source. */
export function stemOf(file: string): string {
  return file.replace(/(\/index)?(\.contract|\.d)?\.[cm]?[jt]sx?$/, "");
}

/** Paths are from the top of the repository. Each file is looked at once. */
export class CheckoutFiles {
  readonly top: string;
  readonly all: string[] = [];
  readonly folders: string[] = [];
  /** Whatever lies behind these is not listed. */
  readonly links = new Set<string>();
  /** Only the user's own checkout has any. They may be many, so none is opened. */
  readonly ignored = new Set<string>();
  private readonly stems = new Map<string, string[]>();
  private readonly seen = new Map<string, Version>();
  private readonly versions: Map<string, Version>;

  constructor({ around: { project }, folder }: Checkout) {
    const { root } = project;
    const top = foldersUpFrom(root).find((above) => existsSync(join(above, ".git"))) ?? root;
    this.top = resolve(folder, relative(root, top));
    this.versions = versionsOf.get(project) ?? new Map<string, Version>();
    versionsOf.set(project, this.versions);
    const asked = ["--others", "--ignored", "--exclude-standard", "--directory"];
    this.list("", new Set(folder === root ? listFilesNow(top, asked) : []), false);
  }

  withStem(stem: string): readonly string[] {
    return this.stems.get(stem) ?? [];
  }

  /** True for a path that leaves the checkout, or goes through a link. */
  readonly isBeyond = (file: string): boolean =>
    file.startsWith("../") || [...this.links].some((link) => file.startsWith(`${link}/`));

  versionOf(file: string): Version {
    const version = this.seen.get(file) ?? this.read(file);
    this.seen.set(file, version);
    return version;
  }

  /** True where none of these has been written since it was looked at. */
  areUntouched(files: readonly string[]): boolean {
    return files.every((file) => this.versionOf(file).stamp === lookAt(join(this.top, file)).stamp);
  }

  private list(lead: string, ignored: ReadonlySet<string>, isInIgnored: boolean): void {
    for (const entry of entriesOf(join(this.top, lead))) {
      const file = lead + entry.name;
      if (UNLISTED.has(entry.name) || isTemporaryFile(file)) continue;
      if (entry.isDirectory()) {
        this.folders.push(file);
        this.list(`${file}/`, ignored, isInIgnored || ignored.has(`${file}/`));
        continue;
      }
      this.all.push(file);
      if (entry.isSymbolicLink()) this.links.add(file);
      if (isInIgnored || ignored.has(file)) this.ignored.add(file);
      const stem = stemOf(file);
      this.stems.set(stem, [...this.withStem(stem), file]);
    }
  }

  private read(file: string): Version {
    const path = join(this.top, file);
    const { stamp, isReadable } = lookAt(path);
    const known = this.versions.get(path);
    if (known?.stamp === stamp) return known;
    const bytes = isReadable && !this.ignored.has(file) ? bytesOf(path) : undefined;
    const hash = createHash("sha256").update(bytes ?? stamp);
    const version = {
      stamp,
      digest: hash.update(this.links.has(file) ? readlinkSync(path) : "").digest("base64"),
      declaresGlobals: SCRIPT.test(file) && declaresGlobals(bytes?.toString() ?? ""),
    };
    this.versions.set(path, version);
    return version;
  }
}

const OUT_OF_REACH = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP"];

function unlessOutOfReach<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (hasCode(error, ...OUT_OF_REACH)) return undefined;
    throw error;
  }
}

function lookAt(path: string): { stamp: string; isReadable: boolean } {
  const stats = unlessOutOfReach(() => statSync(path));
  if (!stats) return { stamp: "gone", isReadable: false };
  const { ino, size, mtimeMs, ctimeMs } = stats;
  return {
    stamp: `${ino} ${size} ${mtimeMs} ${ctimeMs}`,
    isReadable: stats.isFile() && size <= MOST_BYTES,
  };
}

function bytesOf(path: string): Buffer | undefined {
  return unlessOutOfReach(() => readFileSync(path));
}

function entriesOf(folder: string): Dirent[] {
  const entries = unlessOutOfReach(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.sort((one, other) => (one.name < other.name ? -1 : 1));
}
