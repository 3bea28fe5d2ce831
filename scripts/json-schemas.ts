import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { manifestJsonSchema } from "../src/manifest/json-schema.js";
import { settingsSchema } from "../src/project/settings.js";

/** The JSON Schemas that ship for editors. package.json says which files each is for. */
export function writeJsonSchemas(folder: string): void {
  const settings = {
    title: "Mycelium settings",
    allowComments: true,
    allowTrailingCommas: true,
    ...z.toJSONSchema(settingsSchema, { io: "input", target: "draft-7" }),
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, schema] of Object.entries({ manifest: manifestJsonSchema(), settings })) {
    writeFileSync(join(folder, `${name}.json`), `${JSON.stringify(schema, undefined, 2)}\n`);
  }
}
