// The checker's speed and memory. docs/performance.md describes each figure.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { build } from "esbuild";
import { generate, generateProject, SHAPES, type Shape } from "./checker/manifests.js";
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

function measureSizes(shape: Shape): void {
  const { ms } = probe("check", save("big.edn", generate(shape, 67)), 200);
  report({ name: `${shape}: 67 cells, warm`, value: ms, unit: "ms", atMost: 5 });
  const small = coldCheck(shape, 1000, 5);
  const large = coldCheck(shape, 10_000, 5);
  const huge = coldCheck(shape, 100_000, 1);
  const name = `${shape}: 10,000 cells`;
  report({ name: `${name}, cold`, value: large.ms, unit: "ms", atMost: 1000 });
  report({ name: `${name}, peak memory`, value: large.megabytes, unit: "MB", atMost: 300 });
  const growth = { unit: "times", atMost: 12 };
  report({ name: `${name} over 1,000`, value: large.ms / small.ms, ...growth });
  report({ name: `${shape}: 100,000 cells over 10,000`, value: huge.ms / large.ms, ...growth });
}

function measureEdit(): void {
  for (const [file, text] of Object.entries(generateProject(200))) save(`project/${file}`, text);
  const { ms } = probe("edit", join(scratch, "project"), 41);
  report({ name: "an edit among 200 manifests", value: ms, unit: "ms", atMost: 20 });
}

async function measureStart(): Promise<void> {
  const cli = resolve("dist/cli.js");
  const check = (): string => node([cli, "check"], "examples/user-onboarding");
  const first = await medianTime(check, { runs: 1 });
  const [bare, ours]: [number[], number[]] = [[], []];
  for (let round = 0; round < 21; round++) {
    bare.push(await medianTime(() => node(["-e", "0"]), { runs: 1 }));
    ours.push(await medianTime(check, { runs: 1 }));
  }
  report({ name: "node -e 0", value: median(bare), unit: "ms" });
  report({ name: "mycelium check on the example, the first time", value: first, unit: "ms" });
  report({ name: "mycelium check on the example", value: median(ours), unit: "ms" });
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
  await measureStart();
  measureEdit();
  SHAPES.forEach(measureSizes);
} finally {
  for (const path of [scratch, PROBE]) rmSync(path, { recursive: true, force: true });
}
