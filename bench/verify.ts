// What `land`, `verify` and `test` take after one cell of a large project has changed, beside the same after all have.
import { withScratchFolder } from "../src/system/scratch-folder.js";
import { CELLS_A_COPY, Copies, COPIES, type Timing } from "./support/copies.js";
import { report } from "./support/figures.js";

const CELLS = COPIES * CELLS_A_COPY;
const ONE = "src/cells/order1/price.ts";

function compare(command: string, all: Timing, one: Timing): void {
  report({ name: `${command}: all ${CELLS} cells changed`, value: all.seconds, unit: "s" });
  report({ name: `${command}: one changed`, value: one.seconds, unit: "s" });
  const name = `${command}: all over one`;
  report({ name, value: all.seconds / one.seconds, unit: "×", atLeast: 20 });
  report({ name: `${name}, CPU`, value: all.cpuSeconds / one.cpuSeconds, unit: "×" });
}

await withScratchFolder((home) => {
  const project = new Copies(home, COPIES);
  const sourcesOf = (copy: number | "*"): string[] =>
    project
      .git("ls-files", `src/cells/*${copy}/*`, `src/lib${copy}/*`, ":!*.contract.ts")
      .split("\n")
      .filter(Boolean);
  let edits = 0;
  const change = (files: readonly string[]): void => {
    for (const file of files) project.write(file, `// Edit ${++edits}\n${project.read(file)}`);
    project.commit();
  };
  // By hand, so that the gate has seen none of it. What a worker delivers is judged already.
  const collect = (copy: number, files: readonly string[]): void => {
    project.git("switch", "--force-create", `mycelium/place-order${copy}`);
    change(files);
    project.git("switch", "main");
  };

  // As in a fresh clone.
  project.mycelium("verify");
  change([ONE]);
  const verifyOne = project.mycelium("verify");
  change(sourcesOf("*"));
  compare("verify", project.mycelium("verify"), verifyOne);
  for (let copy = 1; copy <= COPIES; copy++) collect(copy, sourcesOf(copy));
  const landAll = project.mycelium("land");
  collect(1, [ONE]);
  compare("land", landAll, project.mycelium("land"));
  // A landing passes over a helper whose file has changed only around it.
  project.mycelium("verify");
  report({ name: "test: nothing changed", value: project.mycelium("test").seconds, unit: "s" });
  return Promise.resolve();
});
