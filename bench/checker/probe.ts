// Takes one measurement in a process of its own, and prints it as JSON. It is run bundled, as the
// product is.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { checkFile } from "../../src/analysis/check.js";
import { OpenProject } from "../../src/lsp/open-project.js";
import { Catalog } from "../../src/manifest/catalog.js";
import { manifestsInMemory } from "../../src/manifest/files.js";
import { medianTime } from "../support/figures.js";

function timeCheck(path: string, runs: number): Promise<number> {
  const file = `workflows/${basename(path)}`;
  const check = (): void => {
    const catalog = new Catalog(manifestsInMemory({ [file]: readFileSync(path, "utf8") }));
    assert.deepEqual(checkFile(catalog, file), []);
  };
  return medianTime(check, { runs, warmUps: runs - 1 });
}

/** An edit breaks a nested workflow, the next mends it, and each time all findings are asked for. */
function timeEdit(root: string, runs: number): Promise<number> {
  const path = join(root, "workflows/w5.edn");
  const saved = readFileSync(path, "utf8");
  let text = saved;
  const unsaved = (other: string): string | undefined => (other === path ? text : undefined);
  const project = new OpenProject(root, unsaved, () => []);
  assert.deepEqual(project.analyze().findings, []);
  const edit = (): void => {
    text = text === saved ? saved.replace("[:side3 ", "[:other ") : saved;
    project.forget(path);
    assert.equal(project.analyze().findings.length, text === saved ? 0 : 1);
  };
  return medianTime(edit, { runs });
}

const [what, path = "", runs] = process.argv.slice(2);
const ms = await (what === "edit" ? timeEdit : timeCheck)(path, Number(runs));
console.log(JSON.stringify({ ms, megabytes: process.resourceUsage().maxRSS / 1024 }));
