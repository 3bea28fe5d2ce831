import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../../project/project.js";
import { installedPackage } from "../../project/toolchain.js";
import { tsconfigPathOf } from "../../system/tsconfig.js";
import type { Checkout } from "../checkout.js";
import { tidied } from "../runners/test-run.js";
import { askNativeChecker } from "./native-checker.js";
import type { TypeRequest } from "./request.js";
import { askWarmChecker } from "./warm-checker.js";

export const COMPILERS = ["typescript", "@typescript/native-preview"];

/** The folder of the project's own TypeScript. */
export function compilerOf({ root }: Project): string | undefined {
  const installed = COMPILERS.map((name) => installedPackage(root, name)).find(Boolean);
  return installed && realpathSync(installed);
}

/** In the compiler's own words, under the tsconfig of the file `under`. Empty where there are none. */
export async function typeErrorsIn(
  checkout: Checkout,
  { under, ...asked }: Pick<TypeRequest, "compiler" | "judged" | "overlay"> & { under: string },
): Promise<string> {
  const { folder } = checkout;
  const request = { ...asked, folder, tsconfig: tsconfigPathOf(under) };
  const hasApi = existsSync(join(asked.compiler, "lib/typescript.js"));
  const ask = hasApi ? askWarmChecker : askNativeChecker;
  const errors = await ask(checkout, request);
  const mayLackGlobals = request.tsconfig !== undefined && / error TS[27]\d{3}:/.test(errors);
  const confirmed = mayLackGlobals ? await ask(checkout, { ...request, isThorough: true }) : errors;
  return tidied(confirmed, folder);
}
