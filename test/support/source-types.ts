import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { checkPaths } from "../../src/project/check-paths.js";
import { openProject } from "../../src/project/project.js";
import { printType } from "../../src/schema/short/print.js";
import { REPOSITORY } from "./project.js";

/** Lends a project these packages of ours. */
export function linkPackages(where, ...names) {
  mkdirSync(where.path("node_modules"), { recursive: true });
  for (const name of names) {
    symlinkSync(
      join(REPOSITORY, "node_modules", name),
      where.path(`node_modules/${name}`),
      "junction",
    );
  }
}

/** A workflow that names each reference, and uses none. */
export function workflowNaming(...references) {
  const schemas = Object.fromEntries(references.map(($from, at) => [`Type${at}`, { $from }]));
  const start = { id: "some/cell", doc: "Any.", schema: { input: {}, output: {} } };
  return {
    "workflows/main.json": JSON.stringify({ schemas, cells: { start }, pipeline: ["start"] }),
  };
}

/** What the committed file holds for a reference: its type, and then what is not carried over. */
export function typeOf({ root }, reference) {
  const schema = openProject(root).catalog.sourceTypes().schemaOf(reference);
  const type = printType(schema.resolve(), { isForMessage: true, isNamed: () => true });
  return [type, ...schema.origin.notCarried];
}

export function errorsOf({ root }) {
  const { findings } = checkPaths([], root);
  return findings.filter(({ severity }) => severity === "error").map(({ message }) => message);
}
