// What an application waits for as it starts: with its bundle and a first run, and with its cells alone.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { REPOSITORY } from "../../scripts/steps.js";
import { median } from "../support/figures.js";

const ROUNDS = 41;

const CELLS_ALONE = `await Promise.all([import("./out/cells.js"), import("./out/resources.js")]);`;

const FIRST_RUN = `const [{ compile }, { cells, manifests }, { resources }] = await Promise.all([
  import("mycelium"), import("./out/workflows.bundle.js"), import("./out/resources.js"),
]);
const { data } = await compile("place-order", { manifests, cells, resources }).run(order);
if (data.status !== "placed") throw new Error("The first order was not placed.");`;

/** In ms, each in a new process, in a copy of the example that is compiled file by file. */
export async function startTimes(folder: string): Promise<{ cells: number; firstRun: number }> {
  const node = (...args: string[]): string =>
    execFileSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
  const example = join(REPOSITORY, "examples/orders");
  cpSync(example, folder, { recursive: true, filter: (path) => !path.endsWith("node_modules") });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(REPOSITORY, join(folder, "node_modules/mycelium"), "junction");
  node(join(REPOSITORY, "dist/cli.js"), "bundle");
  const entryPoints = readdirSync(join(folder, "src"), { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => join(folder, "src", file));
  await build({ entryPoints, outdir: join(folder, "out"), format: "esm" });

  const timer = (name: string, code: string): (() => number) => {
    const order = `const order = JSON.parse(process.getBuiltinModule("fs").readFileSync("inputs/order.json"));`;
    const timed = `const began = performance.now();\n${code}\nconsole.log(performance.now() - began);`;
    writeFileSync(join(folder, name), `${order}\n${timed}`);
    return () => Number(node(name));
  };
  const [cells, firstRun] = [timer("cells.js", CELLS_ALONE), timer("first-run.js", FIRST_RUN)];
  const rounds = Array.from({ length: ROUNDS }, () => ({ cells: cells(), firstRun: firstRun() }));
  return {
    cells: median(rounds.map((round) => round.cells)),
    firstRun: median(rounds.map((round) => round.firstRun)),
  };
}
