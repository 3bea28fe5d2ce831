import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Reference } from "../../../schema/from.js";
import { shippedFile } from "../../../system/installation.js";
import { loaderArguments } from "../../../system/loader/arguments.js";
import { supervise, type Program } from "../../../system/processes/supervise.js";
import { readText } from "../../../system/text-file.js";

export interface ValidatorRequest extends Omit<Reference, "module"> {
  readonly path: string;
}

export type ValidatorAnswer = { readonly json: string } | { readonly fault: string };

const SECONDS = 30;

/** Has a child process load each validator, and give its JSON Schema. */
export async function askValidators(
  requests: readonly ValidatorRequest[],
  where: Pick<Program, "cwd" | "env" | "signal">,
): Promise<ValidatorAnswer[]> {
  if (requests.length === 0) return [];
  const folder = mkdtempSync(join(tmpdir(), "mycelium-types-"));
  try {
    const file = join(folder, "requests");
    writeFileSync(file, JSON.stringify(requests));
    const { timedOut, output } = await supervise({
      ...where,
      command: process.execPath,
      args: [...loaderArguments(), shippedFile("dist/validators.js"), file],
      timeoutMs: SECONDS * 1000,
    });
    const answers = JSON.parse(readText(`${file}.answers`) ?? "[]") as ValidatorAnswer[];
    const [culprit, ...rest] = requests.slice(answers.length);
    if (!culprit) return answers;
    const ending = timedOut ? `took over ${SECONDS} s` : "ended the process";
    const failed = { fault: `Loading its file ${ending}. ${output.trim().slice(-500)}`.trim() };
    const others = rest.filter(({ path }) => path !== culprit.path);
    const later = await askValidators(others, where);
    return [...answers, failed, ...rest.map((it) => later[others.indexOf(it)] ?? failed)];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
