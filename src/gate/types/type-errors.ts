import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Project } from "../../project/project.js";
import { installedPackage } from "../../project/toolchain.js";
import { grouped } from "../../syntax/grouped.js";
import { fileIn } from "../../system/file-names.js";
import { tsconfigPathOf } from "../../system/tsconfig.js";
import type { Checkout } from "../checkout.js";
import { tidied } from "../runners/test-run.js";
import { askNativeChecker } from "./native-checker.js";
import { BLANK, type TypeRequest } from "./request.js";
import { askWarmChecker, warmUpChecker } from "./warm-checker.js";

export const COMPILERS = ["typescript", "@typescript/native-preview"];

/** The folder of the project's own TypeScript. */
export function compilerOf({ root }: Project): string | undefined {
  const installed = COMPILERS.map((name) => installedPackage(root, name)).find(Boolean);
  return installed && realpathSync(installed);
}

/** For a command to call first. The compiler takes a second to start, which can pass while the manifests are read. */
export function prepareTypeChecks(project: Project, env: NodeJS.ProcessEnv): void {
  const compiler = compilerOf(project);
  if (compiler === undefined || !hasApi(compiler)) return;
  const { root: folder, settings } = project;
  const tsconfig = tsconfigPathOf(join(folder, settings.paths.cells, BLANK));
  warmUpChecker(env, { compiler, folder, tsconfig, judged: [join(folder, BLANK)], overlay: {} });
}

/** What is asked about one cell. Its tsconfig is that of the file `under`. */
export type TypeQuestion = Pick<TypeRequest, "judged" | "overlay"> & { readonly under: string };

/** In the compiler's own words. Empty where there are none. */
export async function typeErrorsIn(
  checkout: Checkout,
  compiler: string,
  { under, ...asked }: TypeQuestion,
): Promise<string> {
  const { folder } = checkout;
  const request = { ...asked, compiler, folder, tsconfig: tsconfigPathOf(under) };
  const ask = hasApi(compiler) ? askWarmChecker : askNativeChecker;
  const errors = await ask(checkout, request);
  const mayLackGlobals = request.tsconfig !== undefined && / error TS[27]\d{3}:/.test(errors);
  const confirmed = mayLackGlobals ? await ask(checkout, { ...request, isThorough: true }) : errors;
  return tidied(confirmed, folder);
}

/**
 * Those that surely have no error. One program serves all that share a tsconfig, since making it takes
 * most of a check's time. Of the others, this says nothing.
 */
export async function faultlessAmong(
  checkout: Checkout,
  compiler: string,
  questions: readonly TypeQuestion[],
): Promise<Set<TypeQuestion>> {
  const { folder } = checkout;
  const faultless = new Set<TypeQuestion>();
  const groups = grouped(hasApi(compiler) ? questions : [], ({ under }) => tsconfigPathOf(under));
  for (const [tsconfig, some] of groups) {
    if (some.length === 1) continue;
    const judged = [...new Set(some.flatMap((it) => it.judged))];
    const overlay = Object.fromEntries(some.flatMap((it) => Object.entries(it.overlay)));
    const request = { compiler, folder, tsconfig, judged, overlay, isJoint: true };
    const errors = (await askWarmChecker(checkout, request)).split(/^(?=\S)/m).filter(Boolean);
    const places = new Set(errors.map((error) => /^(.*?)\(\d+,\d+\): /.exec(error)?.[1]));
    const named = new Set(judged.filter((path) => places.has(fileIn(folder, path))));
    // Anything else, such as an error in the settings, counts against all.
    if (named.size < places.size) continue;
    for (const one of some) if (!one.judged.some((path) => named.has(path))) faultless.add(one);
  }
  return faultless;
}

function hasApi(compiler: string): boolean {
  return existsSync(join(compiler, "lib/typescript.js"));
}
