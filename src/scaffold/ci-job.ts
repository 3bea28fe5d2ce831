// The GitHub Actions job that runs `mycelium verify` with the project's own packages.
import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { stringify } from "yaml";
import { packageManagerOf } from "../project/package-manager.js";
import { fileIn } from "../project/project.js";
import { declaredPackages, foldersUpFrom, readPackage } from "../project/toolchain.js";
import { refuseEscapes } from "../system/boundary.js";
import type { InitialFile } from "../system/file-action.js";
import { slugOf } from "../system/slug.js";
import { createText, readText } from "../system/text-file.js";
import { formatFiles } from "./formatter.js";
import { LIBRARY_FILE, writeLibrary } from "./library-tarball.js";

const JOBS_FOLDER = ".github/workflows";
const LOCK_FILES = ["package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"];
/** A pull request is checked out as a merge, whose first parent is its base. A push is verified in full. */
const SINCE = "${{ github.event_name == 'pull_request' && '--since HEAD^' || '' }}";

interface Commands {
  readonly setUp?: string;
  readonly install: string;
  /** It must never fetch a package: the one named mycelium on npm is someone else's. */
  readonly mycelium: string;
}

/** True in a repository where no job verifies yet. */
export function lacksCiJob(root: string): boolean {
  const top = topOf(root);
  if (!existsSync(join(top, ".git"))) return false;
  const folder = join(top, JOBS_FOLDER);
  const jobs = existsSync(folder) ? readdirSync(folder) : [];
  const prefix = fileIn(top, root);
  return !jobs
    .map((name) => readText(join(folder, name)) ?? "")
    .some((text) => text.includes("mycelium verify") && text.includes(prefix));
}

/** Writes the job, and the package that it needs where the project has none. Neither is overwritten. */
export function writeCiJob(root: string): InitialFile[] {
  const top = topOf(root);
  const prefix = fileIn(top, root);
  const job = `${JOBS_FOLDER}/mycelium${prefix && `-${slugOf(prefix)}`}.yml`;
  refuseEscapes(top, [job]);
  const file = fileIn(root, join(top, job));
  const isNew = createText(join(top, job), jobOf(root, top));
  if (isNew) formatFiles(root, [file]);
  const needsLibrary =
    !declaredPackages(root).includes("mycelium") && !existsSync(join(root, LIBRARY_FILE));
  if (needsLibrary) writeLibrary(root);
  return [
    { file, action: isNew ? "created" : "kept" },
    ...(needsLibrary ? [{ file: LIBRARY_FILE, action: "created" as const }] : []),
  ];
}

function topOf(root: string): string {
  return foldersUpFrom(root).find((folder) => existsSync(join(folder, ".git"))) ?? root;
}

function jobOf(root: string, top: string): string {
  const folders = foldersUpFrom(root).filter((folder) => folder.startsWith(top));
  const nearest = (names: readonly string[]): string | undefined =>
    folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync);
  const signpost = nearest([...LOCK_FILES, "pnpm-workspace.yaml"]) ?? nearest(["package.json"]);
  const home = signpost === undefined ? root : join(signpost, "..");
  const { setUp, install, mycelium } =
    signpost === undefined
      ? { install: `npm install --global ./${LIBRARY_FILE}`, mycelium: "mycelium" }
      : commandsIn(home, folders);
  const within = (folder: string): object =>
    folder === top ? {} : { "working-directory": fileIn(top, folder) };
  const nodeFile = nearest([".nvmrc", ".node-version"]);
  const node = nodeFile
    ? { "node-version-file": fileIn(top, nodeFile) }
    : { "node-version": "lts/*" };
  const steps = [
    { uses: "actions/checkout@v6", with: { "fetch-depth": 2, "persist-credentials": false } },
    { uses: "actions/setup-node@v6", with: { ...node, "package-manager-cache": false } },
    ...(setUp === undefined ? [] : [{ run: setUp }]),
    { run: install, ...within(home) },
    { run: `${mycelium} verify --format github ${SINCE}`, ...within(root) },
  ];
  const workflow = {
    name: posix.join("Mycelium", fileIn(top, root)),
    on: { pull_request: {}, push: { branches: [...new Set(["main", "master", trunkOf(top)])] } },
    permissions: { contents: "read" },
    jobs: { verify: { "runs-on": "ubuntu-latest", steps } },
  };
  return stringify(workflow, { lineWidth: 0 });
}

/** The default branch of the remote that the repository was cloned from. */
function trunkOf(top: string): string {
  const pointer = readText(join(top, ".git/refs/remotes/origin/HEAD")) ?? "";
  return /^ref: refs\/remotes\/origin\/(.+)/.exec(pointer)?.[1] ?? "main";
}

function commandsIn(home: string, folders: readonly string[]): Commands {
  const named = folders.map((folder) => readPackage(folder)?.packageManager).find(Boolean);
  const version = /@(\d[\w.-]*)/.exec(named ?? "")?.[1];
  const lockFile = (name: string): string => readText(join(home, name)) ?? "";
  switch (packageManagerOf(home)) {
    case "pnpm": {
      const isOld = /^lockfileVersion: .?6/m.test(lockFile("pnpm-lock.yaml"));
      const used = /\bpnpm@(\d+)/.exec(lockFile("node_modules/.modules.yaml"))?.[1];
      return {
        setUp: `npm install --global pnpm@${version ?? used ?? (isOld ? "8" : "10")}`,
        install: "pnpm install --frozen-lockfile",
        mycelium: "pnpm exec mycelium",
      };
    }
    case "yarn": {
      const isModern = version
        ? !version.startsWith("1.")
        : /^__metadata:/m.test(lockFile("yarn.lock"));
      return {
        setUp: version ? "npm install --global --force corepack" : undefined,
        install: `yarn install ${isModern ? "--immutable" : "--frozen-lockfile"}`,
        mycelium: "yarn run mycelium",
      };
    }
    case "bun":
      return {
        setUp: `npm install --global bun@${version ?? "1"}`,
        install: "bun install --frozen-lockfile",
        mycelium: "bun run mycelium",
      };
    default:
      return { install: "npm ci", mycelium: "npx --offline --no -- mycelium" };
  }
}
