import { existsSync, readdirSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { pascalCase } from "../schema/typescript.js";
import { Refusal } from "../system/refusal.js";
import { stemOf } from "../system/slug.js";
import { readText } from "../system/text-file.js";
import type { CellFiles } from "./cell-files.js";
import type { Project } from "./project.js";
import { SETTINGS_FILE } from "./settings.js";

/** How cells are laid out and verified in a project that is not TypeScript. */
export interface Language {
  readonly name: string;
  /** A shell command that exits with 0 where the cell's tests pass. */
  readonly verify: string;
  filesOf(id: string): CellFiles;
  /** The text that a cell's file starts with. */
  templateOf(id: string, role: "source" | "test"): string;
}

const CLOJURE = {
  source: "src/cells/{{snake_path}}.clj",
  test: "test/cells/{{snake_path}}_test.clj",
  templates: {
    source: `(ns cells.{{namespace}})\n\n;; Define the cell :{{id}} here.\n`,
    test: `(ns cells.{{namespace}}-test
  (:require [clojure.test :refer [deftest is]]
            [cells.{{namespace}}]))

(deftest is-written
  (is false "Test the cell :{{id}} here."))
`,
  },
};

/** The profile in the settings, else Clojure's for a Clojure project. Undefined for TypeScript. */
export function languageOf(project: Project): Language | undefined {
  const { root, settings } = project;
  const has = (file: string): boolean => existsSync(join(root, file));
  const looksLikeClojure = (has("deps.edn") || has("project.clj")) && !has("package.json");
  const profile = settings.language ?? (looksLikeClojure ? { name: "Clojure" } : undefined);
  if (!profile) return undefined;

  const isClojure = profile.name.toLowerCase() === "clojure";
  const runner = has("project.clj") ? "lein test" : "clojure -M:test -n";
  const preset = isClojure
    ? { ...CLOJURE, verify: `${runner} "$MYCELIUM_TEST_NAMESPACE"` }
    : undefined;
  const { source, test, verify } = { ...preset, ...profile };
  if (source === undefined || test === undefined || verify === undefined) {
    throw new Refusal(
      "bad-settings",
      `Give "language" a source, a test and a verify in ${SETTINGS_FILE}.`,
    );
  }
  const existing = isClojure ? clojureCellsIn(root) : new Map<string, string>();
  return {
    name: profile.name,
    verify,
    filesOf(id) {
      const planned = { source: fill(source, id), test: fill(test, id) };
      const found = existing.get(id) ?? planned.source;
      return {
        contract: planned.source.replace(/(\.\w+)?$/, ".contract.md"),
        source: found,
        test:
          found === planned.source
            ? planned.test
            : found.replace(/^src\/(.*)(\.\w+)$/, "test/$1_test$2"),
      };
    },
    templateOf(id, role) {
      const file = profile.templates?.[role];
      if (file === undefined) return fill(preset?.templates[role] ?? "", id);
      const template = readText(join(root, file));
      if (template !== undefined) return fill(template, id);
      throw new Refusal(
        "missing-file",
        `Correct "language.templates" in ${SETTINGS_FILE}: there is no file ${file}.`,
      );
    },
  };
}

/** Every value is safe in a path and in a string literal, whatever the id holds. */
function fill(pattern: string, id: string): string {
  const path = stemOf(id);
  const snakePath = path.replace(/[-.]/g, "_");
  const variables = new Map([
    ["id", id.replace(/[^\p{L}\p{M}\p{N}_./?!*+<>=-]/gu, "_")],
    ["path", path],
    ["snake_path", snakePath],
    ["snake_folder", posix.dirname(snakePath)],
    ["name", posix.basename(path)],
    ["snake_name", posix.basename(snakePath)],
    ["pascal_name", pascalCase(posix.basename(path))],
    ["module", snakePath.replaceAll("/", ".")],
    ["namespace", path.replaceAll(".", "-").replaceAll("/", ".")],
  ]);
  return pattern.replace(/\{\{(\w+)\}\}/g, (written, name: string) => {
    const value = variables.get(name);
    if (value !== undefined) return value;
    const known = [...variables.keys()].join(", ");
    throw new Refusal(
      "bad-settings",
      `Correct ${written} in the "language" profile: the variables are ${known}.`,
    );
  });
}

/** `(defcell :id`, `(defmethod cell-spec :id`, or `{:id :id` in a cell's map. */
const CLOJURE_DEFINITION =
  /(?:\((?:[\w.-]+\/)?def[\w-]*\s+(?:[\w./-]+\s+)?|\{\s*:id\s+):([^\s,()[\]{}";]+)/g;

/** The file under src/ that defines each id. A `def` form counts before a map that only names it. */
function clojureCellsIn(root: string): Map<string, string> {
  if (!existsSync(join(root, "src"))) return new Map();
  const definitions = readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
    .filter((name) => /\.clj[cs]?$/.test(name))
    .map((name) => ["src", ...name.split(sep)].join("/"))
    .sort()
    .flatMap((file) => {
      const code = (readText(join(root, file)) ?? "").replace(/"(?:\\.|[^"\\])*"|\\.|;.*/g, "");
      return [...code.matchAll(CLOJURE_DEFINITION)].map(([form, id = ""]) => ({
        id,
        file,
        isDef: form.startsWith("("),
      }));
    });
  return new Map(
    definitions
      .toSorted((one, other) => Number(one.isDef) - Number(other.isDef))
      .map(({ id, file }) => [id, file]),
  );
}
