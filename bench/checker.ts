// The checker's speed and memory. docs/performance.md describes each figure.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { build } from "esbuild";
import { convert } from "../src/manifest/convert/convert.js";
import { manifestsInMemory } from "../src/manifest/files.js";
import { generate, generateProject, SHAPES, type Shape } from "./checker/manifests.js";
import { CELLS_A_COPY, CLI, writeCopies } from "./support/copies.js";
import { median, medianTime, report } from "./support/figures.js";

interface Measurement {
  readonly ms: number;
  readonly megabytes: number;
}

// Beside the build, so that the probe finds the files that ship with it.
const PROBE = resolve("dist/checker-probe.js");
const scratch = mkdtempSync(join(tmpdir(), "mycelium-bench-"));

function save(file: string, text: string): string {
  const path = join(scratch, file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** With no environment: NODE_EXTRA_CA_CERTS alone can triple the time that Node takes to start. */
function node(args: string[], cwd?: string): string {
  return execFileSync(process.execPath, args, { cwd, encoding: "utf8", env: {} });
}

function probe(what: "check" | "edit", path: string, runs: number): Measurement {
  return JSON.parse(node([PROBE, what, path, String(runs)])) as Measurement;
}

/** The first check of a process, as the median of several processes. */
function coldCheck(shape: Shape, size: number, processes: number): Measurement {
  const path = save("big.edn", generate(shape, size));
  const all = Array.from({ length: processes }, () => probe("check", path, 1));
  return { ms: median(all.map((it) => it.ms)), megabytes: median(all.map((it) => it.megabytes)) };
}

/** Time must grow no faster than the manifest, even where its paths double with each branch. */
function measureGrowth(shape: Shape): void {
  const large = coldCheck(shape, 10_000, 3);
  const huge = coldCheck(shape, 100_000, 1);
  report({ name: `${shape}: 10,000 cells in one file`, value: large.ms, unit: "ms" });
  report({ name: `${shape}: its peak memory`, value: large.megabytes, unit: "MB" });
  const name = `${shape}: 100,000 cells over 10,000`;
  report({ name, value: huge.ms / large.ms, unit: "times", atMost: 12 });
}

/** The whole command, in a project of `cells` that is made of copies of examples/orders. */
async function checksOf(cells: number): Promise<{ yaml: number; edn: number }> {
  const [yaml, edn] = [join(scratch, `yaml-${cells}`), join(scratch, `edn-${cells}`)];
  writeCopies(yaml, Math.ceil(cells / CELLS_A_COPY), { answers: join(scratch, "answers") });
  cpSync(yaml, edn, { recursive: true });
  node([CLI, "convert", "--to", "edn", "--write"], edn);
  const timeIn = (root: string): Promise<number> =>
    medianTime(() => assert.match(node([CLI, "check"], root), /no errors or warn/), { runs: 1 });
  const [ofYaml, ofEdn]: [number[], number[]] = [[], []];
  for (let round = 0; round < 3; round++) {
    ofYaml.push(await timeIn(yaml));
    ofEdn.push(await timeIn(edn));
  }
  return { yaml: median(ofYaml), edn: median(ofEdn) };
}

async function measureOrders(): Promise<void> {
  const [one, large] = [await checksOf(CELLS_A_COPY), await checksOf(10_000)];
  report({ name: "check of examples/orders", value: one.yaml, unit: "ms" });
  report({ name: "check of 10,000 of its cells, in YAML", value: large.yaml / 1000, unit: "s" });
  report({ name: "the same in EDN", value: large.edn / 1000, unit: "s" });
  report({ name: "YAML over EDN", value: large.yaml / large.edn, unit: "times", atMost: 2 });
}

/** Where the cells are slight, reading weighs most. */
function measureOneFile(): void {
  const file = "workflows/big.edn";
  const files = manifestsInMemory({ [file]: generate("diamonds", 10_000) });
  const yaml = save("big.yaml", convert(files, [file], "yaml").rewrites[0]?.text ?? "");
  const edn = save("big.edn", files.read(file) ?? "");
  const ratios = [1, 2, 3].map(() => probe("check", yaml, 1).ms / probe("check", edn, 1).ms);
  report({ name: "diamonds: YAML over EDN", value: median(ratios), unit: "times", atMost: 2 });
}

function measureEdit(): void {
  for (const [file, text] of Object.entries(generateProject(200))) save(`project/${file}`, text);
  const { ms } = probe("edit", join(scratch, "project"), 41);
  report({ name: "an edit among 200 manifests", value: ms, unit: "ms", atMost: 20 });
}

try {
  await build({
    entryPoints: ["bench/checker/probe.ts"],
    outfile: PROBE,
    bundle: true,
    platform: "node",
    format: "esm",
    mainFields: ["module", "main"],
    banner: {
      js: `import { createRequire as requireFor } from "node:module"; const require = requireFor(import.meta.url);`,
    },
  });
  await measureOrders();
  measureOneFile();
  measureEdit();
  SHAPES.forEach(measureGrowth);
} finally {
  for (const path of [scratch, PROBE]) rmSync(path, { recursive: true, force: true });
}
