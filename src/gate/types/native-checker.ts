// TypeScript 7 is a native program. Its API changes from release to release, so its command is run.
import { existsSync } from "node:fs";
import { dirname, join, parse, resolve } from "node:path";
import * as z from "zod";
import { readPackage } from "../../project/toolchain.js";
import { tryParseJson } from "../../syntax/json/try-parse.js";
import { fileIn } from "../../system/file-names.js";
import { environmentForTests } from "../../system/processes/environment.js";
import { supervise } from "../../system/processes/supervise.js";
import { isWithin } from "../../system/sandbox/rules.js";
import type { Checkout } from "../checkout.js";
import { temporaryNameFor, withFiles } from "../runners/temporary-files.js";
import { ambientAmong, CHECKING_OPTIONS, DEFAULT_OPTIONS, type TypeRequest } from "./request.js";

/**
 * After an error in its settings, or in the syntax of any file, the compiler looks at no type.
 * Only where it finds fault with this file has it looked.
 */
const CANARY = 'export const canary: number = "";\n';
/** That a file lies outside `rootDir`, as the source of a referenced project does. */
const OUTSIDE_ROOT = ": error TS6059:";
const OF_SETTINGS = /^(.*\.json\(\d+,\d+\): )?error TS/;

const shownConfig = z.object({
  files: z.array(z.string()).default([]),
  compilerOptions: z
    .object({ declaration: z.boolean().optional(), rootDir: z.string().optional() })
    .default({}),
});

export async function askNativeChecker(checkout: Checkout, request: TypeRequest): Promise<string> {
  const { folder, tsconfig, judged, overlay } = request;
  // Beside the project's own, since some of its paths start from the file that extends it.
  const home = tsconfig === undefined ? folder : dirname(tsconfig);
  const config = temporaryNameFor(join(home, "tsconfig.json"));
  const canary = temporaryNameFor(join(judged[0] ? dirname(judged[0]) : home, "canary.ts"));
  const shown = tsconfig && (await tsc(checkout, request, ["-p", tsconfig, "--showConfig"]));
  const own = shownConfig.safeParse(tryParseJson(shown ?? "")).data ?? shownConfig.parse({});
  const ambient = ambientAmong(
    own.files.map((file) => resolve(home, file)),
    request,
  );
  // Where it can stay, it must: by it, a package's `imports` lead from the output to the source.
  const rootDir = resolve(home, own.compilerOptions.rootDir ?? ".");
  const settings = {
    extends: tsconfig,
    compilerOptions: {
      ...(tsconfig ? own.compilerOptions : DEFAULT_OPTIONS),
      ...CHECKING_OPTIONS,
      tsBuildInfoFile: null,
      rootDir: isWithin(rootDir, canary) ? rootDir : parse(home).root,
    },
    files: [canary, ...judged, ...ambient],
    include: [],
  };
  // A file that is there stays as it is: the user's editor may have it open.
  const added = Object.entries({ ...overlay, [config]: JSON.stringify(settings), [canary]: CANARY })
    .filter(([path]) => !existsSync(path))
    .map(([path, text]) => [fileIn(folder, path), text] as const);
  const output = await withFiles(folder, Object.fromEntries(added), () =>
    tsc(checkout, request, ["-p", config, "--pretty", "false"]),
  );

  const errors = output.split(/^(?=\S)/m).filter((error) => !error.includes(OUTSIDE_ROOT));
  const isIn = (path: string, error: string): boolean =>
    error.startsWith(`${fileIn(folder, path)}(`);
  const hasLooked = errors.some((error) => isIn(canary, error));
  const counts = (error: string): boolean =>
    !hasLooked || OF_SETTINGS.test(error) || judged.some((path) => isIn(path, error));
  const ownName = fileIn(folder, tsconfig ?? join(home, "tsconfig.json"));
  const named = errors
    .filter(counts)
    .map((error) =>
      isIn(config, error) ? ownName + error.slice(error.indexOf("): error") + 1) : error,
    );
  return named.join("") || (hasLooked ? "" : "The type checker ended without a word.");
}

async function tsc(
  { around, folder, env, signal }: Checkout,
  { compiler }: TypeRequest,
  args: readonly string[],
): Promise<string> {
  const seconds = around.project.settings.testSeconds;
  const [script = ""] = Object.values(readPackage(compiler)?.bin ?? {});
  const lines: string[] = [];
  const { timedOut } = await supervise({
    command: process.execPath,
    args: [join(compiler, script), ...args],
    cwd: folder,
    env: { ...environmentForTests(env), PWD: folder },
    onLine: (line) => lines.push(`${line}\n`),
    timeoutMs: seconds * 1000,
    signal,
  });
  return timedOut ? `The type checker gave no answer within ${seconds} s.` : lines.join("");
}
