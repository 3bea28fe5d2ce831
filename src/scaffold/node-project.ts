// What `init` gives a folder that is no TypeScript project yet.
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import packageJson from "../../package.json" with { type: "json" };
import { languageOf } from "../project/language.js";
import type { Project } from "../project/project.js";
import { dependenciesIn, foldersUpFrom, readPackage } from "../project/toolchain.js";
import { leavesRepository } from "../system/boundary.js";
import type { InitialFile } from "../system/file-action.js";
import { shippedFile } from "../system/installation.js";
import { rewriteText } from "../system/rewrite-text.js";
import { createText, readText } from "../system/text-file.js";
import { LIBRARY_FILE, writeLibrary } from "./library-tarball.js";

/** With any of these, someone has set the project up already, and its packages are theirs to choose. */
const SIGNS_OF_A_TOOLCHAIN = [
  "tsconfig.json",
  "package-lock.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "bun.lock",
  "pyproject.toml",
  "go.mod",
  "Cargo.toml",
];

const { typescript, "@types/node": nodeTypes } = packageJson.devDependencies;
const PACKAGES = [
  ["dependencies", packageJson.name, `file:${LIBRARY_FILE}`],
  ["devDependencies", "@types/node", nodeTypes],
  ["devDependencies", "typescript", typescript],
] as const;

/** `nodenext` follows the package's "type", so this serves ES modules and CommonJS alike. */
const TSCONFIG = `{
  "compilerOptions": {
    "target": "es2023",
    "module": "nodenext",
    "types": ["node"],
    "strict": true,
    "skipLibCheck": true,
    "noEmit": true
  }
}
`;

/** Leaves all that `npm install` and `tsc` need. Nothing, where the project has a toolchain. */
export function setUpTypeScript(project: Project): InitialFile[] {
  const { root } = project;
  const isSetUp = foldersUpFrom(root).some((folder) =>
    SIGNS_OF_A_TOOLCHAIN.some((file) => existsSync(join(folder, file))),
  );
  const path = join(root, "package.json");
  const isUnreadable = existsSync(path) && readPackage(root) === undefined;
  if (isSetUp || isUnreadable || languageOf(project)) return [];

  const isNew = createText(path, blankPackageOf(root));
  const present = dependenciesIn(readText(path));
  const wanted = PACKAGES.filter(([, name]) => !present.includes(name));
  const isChanged = rewriteText(path, (text) => wanted.reduce(withPackage, text));
  const needsLibrary = wanted.some(([, name]) => name === packageJson.name);
  if (needsLibrary) writeLibrary(root);
  createText(join(root, "tsconfig.json"), TSCONFIG);
  provideNodeTypes(root);
  return [
    { file: "package.json", action: isNew ? "created" : isChanged ? "updated" : "kept" },
    { file: "tsconfig.json", action: "created" },
    ...(needsLibrary ? [{ file: LIBRARY_FILE, action: "created" as const }] : []),
  ];
}

/** What `setUpTypeScript` made in a folder that had no package, and the lock file that goes with it. */
export function untouchedToolchainFiles(root: string): string[] {
  const isOurs = holds(root, "package.json", PACKAGES.reduce(withPackage, blankPackageOf(root)));
  return [
    ...(isOurs ? ["package.json", "package-lock.json", LIBRARY_FILE] : []),
    ...(holds(root, "tsconfig.json", TSCONFIG) ? ["tsconfig.json"] : []),
  ];
}

/** Whether a file has this text, however a formatter or an editor has laid it out. */
export function holds(root: string, file: string, text: string): boolean {
  return readText(join(root, file))?.replace(/\s/g, "") === text.replace(/\s/g, "");
}

/** So that an editor knows `node:test` before the first install, which replaces these. */
function provideNodeTypes(root: string): void {
  const place = "node_modules/@types/node";
  const folder = join(root, place);
  if (existsSync(folder) || leavesRepository(root)(place)) return;
  const shipped = readFileSync(shippedFile("dist/node-types.json"), "utf8");
  for (const [file, text] of Object.entries(JSON.parse(shipped) as Record<string, string>))
    createText(join(folder, file), text);
}

function blankPackageOf(root: string): string {
  const blank = { name: packageNameOf(root), private: true, type: "module" };
  return `${JSON.stringify(blank, null, 2)}\n`;
}

function withPackage(text: string, [kind, name, version]: (typeof PACKAGES)[number]): string {
  const indentation = /^[ \t]+/m.exec(text)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: !indentation.includes("\t"),
    tabSize: indentation.length,
  };
  return applyEdits(text, modify(text, [kind, name], version, { formattingOptions }));
}

/** npm takes few characters in a name, and a package cannot depend on one of its own name. */
function packageNameOf(root: string): string {
  const words = basename(root)
    .normalize("NFD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .match(/[a-z0-9]+/g);
  const name = words?.join("-") ?? packageJson.name;
  return name === packageJson.name ? "app" : name;
}
