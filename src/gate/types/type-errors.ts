import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../../project/project.js";
import { installedPackage } from "../../project/toolchain.js";
import { tsconfigPathOf } from "../../system/tsconfig.js";
import type { Checkout } from "../checkout.js";
import { tidied } from "../runners/test-run.js";
import { askNativeChecker } from "./native-checker.js";
import type { TypeRequest } from "./request.js";
import { askWarmChecker, warmUpChecker } from "./warm-checker.js";

export const COMPILERS = ["typescript", "@typescript/native-preview"];

/** The folder of the project's own TypeScript. */
export function compilerOf({ root }: Project): string | undefined {
  const installed = COMPILERS.map((name) => installedPackage(root, name)).find(Boolean);
  return installed && realpathSync(installed);
}

function hasApi(compiler: string): boolean {
  return existsSync(join(compiler, "lib/typescript.js"));
}

/** For a command that has other work to do before it judges its first cell. */
export function startTypeChecker(project: Project, env: NodeJS.ProcessEnv): void {
  const compiler = compilerOf(project);
  if (compiler === undefined || !hasApi(compiler)) return;
  const file = join(project.root, "warm-up.ts");
  const blank = { judged: [file], overlay: { [file]: "export {};" } };
  warmUpChecker(env, { ...blank, compiler, folder: project.root, tsconfig: tsconfigPathOf(file) });
}

/** In the compiler's own words, under the tsconfig of the file `under`. Empty where there are none. */
export async function typeErrorsIn(
  checkout: Checkout,
  { under, ...asked }: Pick<TypeRequest, "compiler" | "judged" | "overlay"> & { under: string },
): Promise<string> {
  const { folder } = checkout;
  const request = { ...asked, folder, tsconfig: tsconfigPathOf(under) };
  const ask = hasApi(asked.compiler) ? askWarmChecker : askNativeChecker;
  const errors = await ask(checkout, request);
  const mayLackGlobals = request.tsconfig !== undefined && / error TS[27]\d{3}:/.test(errors);
  const confirmed = mayLackGlobals ? await ask(checkout, { ...request, isThorough: true }) : errors;
  return tidied(confirmed, folder);
}
