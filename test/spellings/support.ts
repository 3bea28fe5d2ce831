import assert from "node:assert/strict";
import { checkFile } from "../../src/analysis/check.js";
import { convertAndCompare } from "../../src/analysis/conversion.js";
import { Catalog } from "../../src/manifest/catalog.js";
import { rewritten } from "../../src/manifest/convert/convert.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { scopeOf } from "../../src/manifest/read-contract.js";
import { contractOf } from "../../src/project/contract/contract.js";
import { readSchema } from "../../src/schema/read.js";
import { readTree } from "../../src/syntax/read.js";

export const YAML = "workflows/main.yaml";
export const JSON_FILE = "workflows/main.json";

export const catalogFor = (texts) => new Catalog(manifestsInMemory(texts));
export const findingsIn = (texts) => checkFile(catalogFor(texts), Object.keys(texts)[0]);
export const codesIn = (texts) => findingsIn(texts).map(({ code }) => code);

/** The schema that this piece of JSON data spells. */
export function schemaFrom(
  data,
  report = ({ code, message }) => assert.equal(code, "unenforced-schema", message),
) {
  const { root } = readTree({ file: "test.json", text: JSON.stringify(data) });
  return readSchema(root, scopeOf(undefined, report));
}

/** A JSON workflow in which `start` gives `x` and `next` reads it, past this predicate if any. */
export function chain(given, wanted, predicate = undefined, key = "x") {
  const cells = {
    start: { id: "t/start", schema: { output: { [key]: given } } },
    next: { id: "t/next", schema: { input: { x: wanted } } },
  };
  const edges = { start: predicate ? { yes: "next", default: "end" } : "next", next: "end" };
  const dispatches = predicate && { start: { yes: predicate } };
  return { [JSON_FILE]: JSON.stringify({ cells, edges, dispatches }) };
}

/** The whole project in another spelling. */
export function converted(manifests, to) {
  const { rewrites, losses } = convertAndCompare(manifests, new Catalog(manifests).manifests(), to);
  return { manifests: rewritten(manifests, rewrites), rewrites, losses };
}

/** What decides whether each cell is stale. */
export function digestsIn(manifests, root = ".") {
  return new Catalog(manifests).workflows().flatMap(({ steps }) => {
    const cells = [...steps.values()].filter(({ kind }) => kind === "cell");
    return cells.map((step) => `${step.name} ${contractOf(root, step).digest}`);
  });
}

/** Every step from one spelling to another, and back to the first. */
export const TOUR = ["yaml", "json", "edn", "json", "yaml", "edn"];
