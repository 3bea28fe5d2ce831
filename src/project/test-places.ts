// Where Jest and Vitest look for tests, as far as their settings show without being run.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import type { Node, ObjectProperty } from "@babel/types";
import picomatch from "picomatch";
import { readText } from "../system/text-file.js";
import { nameOf, nodesIn, parseTypeScript } from "./source/syntax-tree.js";

export const TEST_SUFFIXES = [".test", ".spec"] as const;

export interface TestPlace {
  readonly folder: string;
  readonly suffix: (typeof TEST_SUFFIXES)[number];
}

export interface TestSearch {
  readonly runner: "jest" | "vitest";
  /** The file that says so. */
  readonly file: string;
  /** Where a search starts. Paths are from the project's root. */
  readonly folders: readonly string[];
  readonly finds: (file: string) => boolean;
}

const ENDINGS = ["ts", "mts", "cts", "js", "mjs", "cjs", "json"];
const named = (stem: string): string[] => ENDINGS.map((ending) => `${stem}.config.${ending}`);

/** Undefined where the project says nothing, or computes what it says. */
export function testSearchOf(root: string, runner?: string): TestSearch | undefined {
  const searches = [vitestSearchOf(root), jestSearchOf(root)].filter((one) => one !== undefined);
  if (runner !== undefined) return searches.find((one) => one.runner === runner);
  return searches.length === 1 ? searches[0] : undefined;
}

/** The most usual place in which the runner finds a test. */
export function testPlaceFor({ folders, finds }: TestSearch): TestPlace | undefined {
  return [".", ...folders, "src"]
    .flatMap((base) => ["test", "tests", "__tests__"].map((name) => posix.join(base, name)))
    .flatMap((folder) => TEST_SUFFIXES.map((suffix) => ({ folder, suffix })))
    .find(({ folder, suffix }) => finds(`${folder}/cells/cell${suffix}.ts`));
}

function jestSearchOf(root: string): TestSearch | undefined {
  const file = named("jest").find((name) => existsSync(join(root, name))) ?? "package.json";
  if (file === "package.json" && !/"jest"\s*:\s*\{/.test(readText(join(root, file)) ?? ""))
    return undefined;
  const all = propertiesIn(root, file);
  const options = file === "package.json" ? within(all, "jest") : all;
  const written = valuesOf(options, ["rootDir", "roots", "testMatch", "testRegex", "projects"]);
  if (!written || written.projects || options.length === 0) return undefined;
  const { rootDir: [rootDir = "."] = [], roots = ["."], testMatch, testRegex } = written;
  const fromRoot = (path: string): string => posix.join(rootDir, path.replace("<rootDir>", "."));
  const folders = roots.map(fromRoot);
  const globs = testMatch?.map((glob) => (glob.includes("<rootDir>") ? fromRoot(glob) : glob));
  const matches = (test: string): boolean =>
    testRegex?.some((pattern) => isMatch(pattern, posix.join(root, test))) ??
    (!globs || isAmong(globs, test));
  const finds = (test: string): boolean => folders.some((one) => isIn(one, test)) && matches(test);
  return { runner: "jest", file, folders: [...folders, ...basesOf(globs)], finds };
}

function vitestSearchOf(root: string): TestSearch | undefined {
  const file = [...named("vitest"), ...named("vite")].find((name) => existsSync(join(root, name)));
  if (file === undefined) return undefined;
  const test = propertiesIn(root, file).find(({ key }) => nameOf(key) === "test")?.value;
  const options = test?.type === "ObjectExpression" ? test.properties.filter(isProperty) : [];
  const written = valuesOf(options, ["root", "dir", "include", "projects", "workspace"]);
  if (!written || written.projects || written.workspace || options.length === 0) return undefined;
  // What is merged in may widen the search.
  if (readText(join(root, file))?.includes("mergeConfig")) return undefined;
  const [base = "."] = written.dir ?? written.root ?? [];
  const globs = (written.include ?? ["**/*.{test,spec}.ts"]).map((glob) =>
    glob.startsWith("!") ? glob : posix.join(base, glob),
  );
  return { runner: "vitest", file, folders: basesOf(globs), finds: (it) => isAmong(globs, it) };
}

function propertiesIn(root: string, file: string): ObjectProperty[] {
  const text = readText(join(root, file)) ?? "";
  const program = parseTypeScript(file.endsWith(".json") ? `(${text})` : text);
  return program ? nodesIn(program).filter(isProperty) : [];
}

function within(properties: readonly ObjectProperty[], name: string): ObjectProperty[] {
  return properties
    .filter(({ key }) => nameOf(key) === name)
    .flatMap(({ value }) => nodesIn(value).filter(isProperty));
}

/** Each of these options that is set, as a list. Undefined where one is more than plain text. */
function valuesOf<Name extends string>(
  properties: readonly ObjectProperty[],
  names: readonly Name[],
): Partial<Record<Name, string[]>> | undefined {
  const values: Partial<Record<Name, string[]>> = {};
  for (const name of names) {
    const value = properties.find(({ key }) => nameOf(key) === name)?.value;
    if (value === undefined) continue;
    const items = value.type === "ArrayExpression" ? value.elements : [value];
    const texts = items.flatMap((item) => (item?.type === "StringLiteral" ? item.value : []));
    if (texts.length < items.length) return undefined;
    if (texts.length > 0) values[name] = texts;
  }
  return values;
}

function isProperty(node: Node): node is ObjectProperty {
  return node.type === "ObjectProperty";
}

function basesOf(globs: readonly string[] = []): string[] {
  return globs.map((glob) => picomatch.scan(glob).base).filter(Boolean);
}

function isAmong(globs: readonly string[], file: string): boolean {
  return globs.some(
    (glob) => glob && !glob.startsWith("!") && picomatch.isMatch(file, glob, { dot: true }),
  );
}

function isIn(folder: string, file: string): boolean {
  return folder.startsWith("..") || !posix.relative(`/${folder}`, `/${file}`).startsWith("../");
}

function isMatch(pattern: string, path: string): boolean {
  try {
    return new RegExp(pattern).test(path);
  } catch {
    // That is for Jest to report.
    return true;
  }
}
