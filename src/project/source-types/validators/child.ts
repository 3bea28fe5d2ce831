// A program of its own, and the only one that runs a project's code to learn a schema.
import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { messageOf } from "../../../syntax/words.js";
import type { ValidatorAnswer, ValidatorRequest } from "./ask.js";
import { jsonSchemaOf } from "./libraries.js";

const [file = ""] = process.argv.slice(2);
const answers: ValidatorAnswer[] = [];
for (const request of JSON.parse(readFileSync(file, "utf8")) as ValidatorRequest[]) {
  answers.push(await answerTo(request));
  // The next file may end the process.
  writeFileSync(`${file}.answers`, JSON.stringify(answers));
}
// The project's code may have opened a connection.
process.exit(0);

async function answerTo({ path, name, side }: ValidatorRequest): Promise<ValidatorAnswer> {
  let exports: Record<string, unknown> & { default?: Record<string, unknown> };
  try {
    exports = (await import(pathToFileURL(path).href)) as typeof exports;
  } catch (error) {
    return { fault: `Loading its file threw: ${messageOf(error)}` };
  }
  try {
    const schema = jsonSchemaOf(exports[name] ?? exports.default?.[name], side);
    // A default may be a bigint.
    const plain = (_: string, it: unknown): unknown => (typeof it === "bigint" ? undefined : it);
    return { json: JSON.stringify(schema, plain) };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}
