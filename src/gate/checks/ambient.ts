import { isBuiltin } from "node:module";
import { join } from "node:path";
import { AMBIENTS, type Ambient } from "../../manifest/workflow.js";
import { importResolver } from "../../project/source/imports.js";
import { outsideNamesIn } from "../../project/source/outside-names.js";
import { parseTypeScript } from "../../project/source/syntax-tree.js";
import { hasCode, type Check } from "../check.js";
import { codeIn } from "../checkout.js";

/** What a cell's file reaches for. `ambient` can allow all but the last two. */
type Reach = Ambient | "process" | "resources";

const NOUNS: Record<Reach, string> = {
  clock: "the clock",
  random: "randomness",
  env: "the environment",
  files: "files",
  network: "the network",
  process: "the process",
  resources: "the real resources",
};

/** By a global or a module of Node's, and its member. The first that matches counts. */
const REACHES: [RegExp, Reach | undefined][] = [
  [/^Date\.(parse|UTC|prototype)\b/, undefined],
  [/^net\.(isIP(v[46])?|BlockList)\b|^http\.(STATUS_CODES|METHODS)\b/, undefined],
  [/^(Date|performance|perf_hooks|Temporal\.Now)\b|^process\.(hrtime|uptime)\b/, "clock"],
  [/^(Math|Temporal)$/, "process"],
  [
    /^Math\.random\b|^crypto(\.webcrypto)?(\.(random|getRandom|generate|subtle\.generate)|$)/,
    "random",
  ],
  [/^(process\.(env|argv|cwd|platform|arch|versions?)|import\.meta\.env|os|navigator)\b/, "env"],
  [/^(fs|sqlite|localStorage|sessionStorage)\b/, "files"],
  [/^(fetch|WebSocket|EventSource|XMLHttpRequest|http|https|http2|net|tls|dgram|dns)\b/, "network"],
  [/^(process|globalThis|global|eval|Function|require|module|Bun|Deno)\b/, "process"],
  [/^(child_process|cluster|worker_threads|vm|v8|inspector|readline|tty|repl)\b/, "process"],
];

/** The cell's own file takes all that it knows of the world from its resources. */
export const ambient: Check = {
  name: "ambient",
  advice: "Take the time, ids, settings and all else from the resources that the cell is given.",
  appliesTo: (submission) => hasCode(submission) && !submission.cell.language,
  run({ cell, around, folder }) {
    const path = join(folder, cell.files.source);
    const program = parseTypeScript(codeIn({ cell, folder }));
    const resolve = importResolver(path);
    const { resources, fakes } = around.project.settings.paths;
    const isAllowed = (reach: Reach): boolean =>
      cell.contracts.every(({ step }) => step.cell.ambient.some((name) => name === reach));
    for (const { name, module, line } of program ? outsideNamesIn(program) : []) {
      if (cell.impl?.fakes.includes(name.replace(/\..*/, ""))) continue;
      const isOfResources =
        module !== undefined &&
        [resources, fakes].some((file) => resolve(module).includes(join(folder, file)));
      // The resources' file may also hold an error's class or a constant, which reach nothing.
      const reach = isOfResources
        ? /^[^.]*(\.(resources|fakes)\b|$)/.test(name)
          ? "resources"
          : undefined
        : reachOf(name, module);
      if (reach === undefined || isAllowed(reach)) continue;
      const permit = AMBIENTS.some((one) => one === reach)
        ? ` Only \`ambient: [${reach}]\` in the manifest allows it.`
        : "";
      const shown = isOfResources ? JSON.stringify(module) : name;
      return {
        failure: {
          summary: `It reaches past its resources, to ${NOUNS[reach]}: ${shown}, at ${cell.files.source}:${line}.`,
          detail: `A cell gets all that it needs as its arguments, so that fakes can stand in for it.${permit}`,
        },
      };
    }
    return {};
  },
};

/** All that this code reaches for by itself. */
export function reachesOf(code: string): Reach[] {
  const program = parseTypeScript(code);
  return (program ? outsideNamesIn(program) : []).flatMap(
    ({ name, module }) => reachOf(name, module) ?? [],
  );
}

function reachOf(name: string, module: string | undefined): Reach | undefined {
  if (module !== undefined && !isBuiltin(module)) return undefined;
  const plain = name.replace(/^(globalThis|global)\.(?=.)/, "");
  const reach = REACHES.find(([pattern]) => pattern.test(plain))?.[1];
  // Anything else on the global object is something that was put there.
  return (
    reach ?? (plain !== name && !(plain.replace(/\..*/, "") in globalThis) ? "process" : undefined)
  );
}
