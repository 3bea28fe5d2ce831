import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize } from "node:v8";
import * as z from "zod";
import type { ProjectCell } from "../project/cells.js";
import { provides } from "../project/source/resource-declarations.js";
import { importPath } from "../project/surroundings.js";
import { DIALECTS } from "../scaffold/test-dialects.js";
import type { JsonObject } from "../schema/value.js";
import { withScratchFolder } from "../system/scratch-folder.js";
import { readText } from "../system/text-file.js";
import type { Checkout } from "./checkout.js";
import { temporaryNameFor, withFiles } from "./runners/temporary-files.js";
import { runTestFile, type TestRun } from "./runners/test-run.js";

export interface Call {
  readonly input: JsonObject;
  readonly params: JsonObject;
  readonly fixture?: string;
  readonly error?: JsonObject;
}

const answerSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("returned"), result: z.unknown().optional() }),
  z.object({ kind: z.literal("threw"), message: z.string() }),
  /** It returned something that cannot be copied, such as a function. */
  z.object({ kind: z.literal("not-data"), message: z.string() }),
]);
export type Answer = z.output<typeof answerSchema>;

export interface Probing {
  /** False where the cell or the fakes could not even be imported. */
  readonly loaded: boolean;
  /** In the order of the calls. Where there are fewer, the process ended during the next one. */
  readonly answers: readonly Answer[];
  readonly run: TestRun;
}

/**
 * Calls a cell in another process and brings back what it answered, to be judged here,
 * out of its reach. The calls run inside the project's runner, since its fakes may need that.
 */
export async function probe(
  cell: ProjectCell,
  checkout: Checkout,
  calls: readonly Call[],
): Promise<Probing> {
  return withScratchFolder(async (scratch) => {
    const [callsPath, answersPath] = [join(scratch, "calls"), join(scratch, "answers")];
    const plain = calls.map(({ input, params, fixture, error }) => ({
      input,
      params,
      fixture,
      error,
    }));
    writeFileSync(callsPath, JSON.stringify(plain));
    const file = temporaryNameFor(cell.files.test);
    const source = probeSource(cell, checkout, callsPath, answersPath);
    const run = await withFiles(checkout.folder, { [file]: source }, () =>
      runTestFile(checkout, file),
    );
    const written = readText(answersPath);
    const answers = (written ?? "")
      .split("\n")
      .slice(0, -1)
      .map((line) => answerSchema.parse(deserialize(Buffer.from(line, "base64"))));
    return { loaded: written !== undefined, answers, run };
  });
}

function probeSource(
  cell: ProjectCell,
  { around }: Checkout,
  calls: string,
  answers: string,
): string {
  const faked = cell.requires.filter((name) => provides(around.fakes, name));
  const fakesPath = importPath(around, cell.files.test, around.project.settings.paths.fakes);
  const dialect = DIALECTS[around.runner];
  const body = `async () => {
  const record = (answer) => appendFileSync(answers, serialize(answer).toString("base64") + "\\n");
  appendFileSync(answers, "");
  for (const { input, params, fixture, error } of JSON.parse(readFileSync(calls, "utf8"))) {
    let answer;
    try {
      let resources = {};
      for (const name of ${JSON.stringify(faked)}) resources = { ...resources, [name]: await fakes[name](fixture) };
      const context = { signal: new AbortController().signal, params, error };
      answer = { kind: "returned", result: await cell(resources, input, context) };
    } catch (thrown) {
      answer = { kind: "threw", message: String(thrown?.stack ?? thrown) };
    }
    try {
      record(answer);
    } catch (thrown) {
      record({ kind: "not-data", message: String(thrown.message) });
    }
  }
}`;
  return `// @ts-nocheck
import { appendFileSync, readFileSync } from "node:fs";
import { serialize } from "node:v8";
${dialect.imports.join("\n")}
import cell from ${importPath(around, cell.files.test, cell.files.source)};
${faked.length > 0 ? `import { fakes } from ${fakesPath};` : ""}

const [calls, answers] = ${JSON.stringify([calls, answers])};
if (typeof cell !== "function") throw new Error("The cell's default export is not a function.");

${dialect.patientTest(body)}
`;
}
