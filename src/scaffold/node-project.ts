// What `init` gives a folder that is no TypeScript project yet.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import packageJson from "../../package.json" with { type: "json" };
import { languageOf } from "../project/language.js";
import type { Project } from "../project/project.js";
import { dependenciesIn, foldersUpFrom, readPackage } from "../project/toolchain.js";
import type { InitialFile } from "../system/file-action.js";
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

  const blank = { name: packageNameOf(root), private: true, type: "module" };
  const isNew = createText(path, `${JSON.stringify(blank, null, 2)}\n`);
  const present = dependenciesIn(readText(path));
  const wanted = PACKAGES.filter(([, name]) => !present.includes(name));
  const isChanged = rewriteText(path, (text) => wanted.reduce(withPackage, text));
  const needsLibrary = wanted.some(([, name]) => name === packageJson.name);
  if (needsLibrary) writeLibrary(root);
  createText(join(root, "tsconfig.json"), TSCONFIG);
  return [
    { file: "package.json", action: isNew ? "created" : isChanged ? "updated" : "kept" },
    { file: "tsconfig.json", action: "created" },
    ...(needsLibrary ? [{ file: LIBRARY_FILE, action: "created" as const }] : []),
  ];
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
