import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import pLimit from "p-limit";
import { importClauseOf, partsOfExport, placeOfCell } from "../../project/cell-code.js";
import { partsNeededBy, topLevelOf } from "../../project/source/top-level.js";
import { importPath } from "../../project/surroundings.js";
import { installedPackage } from "../../project/toolchain.js";
import { contractFileOf } from "../../scaffold/templates.js";
import { shippedFile } from "../../system/installation.js";
import { environmentForTests } from "../../system/processes/environment.js";
import { readText } from "../../system/text-file.js";
import { hasCode, type Check, type CheckResult, type Submission } from "../check.js";
import type { Checkout } from "../checkout.js";
import { tidied } from "../runners/test-run.js";
import type { TypeRequest } from "../type-checker.js";

const FIT_FILE = "fits-its-contract.ts";

/** Where the project has TypeScript: the cell has no type error, and is a `Handler`. */
export const types: Check = {
  name: "types",
  advice: "Start from the types in the contract file.",
  appliesTo: (submission) => hasCode(submission) && !submission.cell.language,
  run: checkTypes,
};

async function checkTypes(checkout: Submission): Promise<CheckResult> {
  const { cell, around, folder } = checkout;
  const installed = installedPackage(around.project.root, "typescript");
  if (installed === undefined) return { skipped: true };
  if (!existsSync(join(installed, "lib/typescript.js"))) {
    return {
      skipped: true,
      warnings: [
        'This TypeScript has no API to check one cell with: add "tsc" to "commands" in mycelium.json.',
      ],
    };
  }
  const { source, contract } = cell.files;
  if (/^\s*\/\/\s*@ts-nocheck/m.test(readText(join(folder, source)) ?? "")) {
    return { failure: { summary: "It turns type checking off with @ts-nocheck." } };
  }
  const fit = contract.replace(/contract\.ts$/, FIT_FILE);
  const errors = await ask(checkout, {
    compiler: realpathSync(installed),
    folder,
    judged: [join(folder, source), join(folder, fit)],
    overlay: {
      [join(folder, contract)]: contractFileOf(cell, around),
      [join(folder, fit)]: `import type { Handler } from ${importPath(around, fit, contract)};
import ${importClauseOf(cell, "cell")} from ${importPath(around, fit, source)};
export const handler: Handler = cell;`,
    },
  });
  const own = withoutOthersErrors(errors, checkout);
  if (own === "") return {};
  const detail = tidied(own, folder).replace(
    /^.*\.fits-its-contract\.ts\(.*?\):/gm,
    `${placeOfCell(cell)}, as a Handler:`,
  );
  return {
    failure: { summary: "It does not type-check against its contract.", detail },
  };
}

/** In a file that holds other code, a cell answers for its own lines and, to a worker, for those that call it. */
function withoutOthersErrors(errors: string, { cell, folder, attempt }: Submission): string {
  const {
    impl,
    files: { source },
  } = cell;
  const file = impl && topLevelOf(readText(join(folder, source)) ?? "");
  if (!file) return errors;
  const local = file.exports.get(impl.name) ?? "";
  const own = new Set(partsNeededBy(file, partsOfExport(file, impl.name)));
  const others = file.parts.filter(
    (part) => !own.has(part) && !(attempt && part.mentions.has(local)),
  );
  const isOthers = (error: string): boolean => {
    const line = Number(/^\((\d+),/.exec(error.split(basename(source))[1] ?? "")?.[1]);
    return others.some(
      ({ node: { loc } }) => loc && loc.start.line <= line && line <= loc.end.line,
    );
  };
  return errors
    .split(/\n(?=\S)/)
    .filter((error) => !isOthers(error))
    .join("\n");
}

let checker: ChildProcess | undefined;
const oneAtATime = pLimit(1);

/** The checker lives only as long as something else keeps this process up. */
function ask({ around, env, signal }: Checkout, request: TypeRequest): Promise<string> {
  return oneAtATime(async () => {
    const child = (checker ??= fork(shippedFile("dist/type-checker.js"), {
      env: environmentForTests(env),
      execArgv: [],
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    }));
    const seconds = around.project.settings.testSeconds;
    const over = new AbortController();
    const timer = setTimeout(() => over.abort(), seconds * 1000);
    const giveUp = (): void => over.abort();
    // Ctrl+C may have ended it already. Without a callback, that would be an uncaught error.
    child.once("exit", giveUp).send(request, (error) => error && giveUp());
    try {
      return String(
        (await once(child, "message", { signal: AbortSignal.any([signal, over.signal]) }))[0],
      );
    } catch {
      checker = undefined;
      child.kill("SIGKILL");
      signal.throwIfAborted();
      return `The type checker gave no answer within ${seconds} s.`;
    } finally {
      clearTimeout(timer);
      child.off("exit", giveUp).unref();
      child.channel?.unref();
    }
  });
}
