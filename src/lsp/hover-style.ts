import { summarizeSchema } from "../schema/print.js";
import type { Schema } from "../schema/schema.js";
import { summarizeType } from "../schema/short/print.js";

/** How a hover lists keys, in the spelling of its file. */
export interface Style {
  readonly language: string;
  readonly heading: (text: string) => string;
  readonly name: (name: string) => string;
  readonly type: (schema: Schema) => string;
  readonly entry: (key: string, schema: Schema, note?: string) => string;
}

export const CLOJURE: Style = {
  language: "clojure",
  heading: (text) => `;; ${text}`,
  name: (name) => `:${name}`,
  type: summarizeSchema,
  entry: (key, schema, note) => `:${key} ${summarizeSchema(schema)}${note ? ` ; ${note}` : ""}`,
};

/** For JSON too, which has no comments. */
export const YAML: Style = {
  language: "yaml",
  heading: (text) => `# ${text}`,
  name: (name) => name,
  type: summarizeType,
  entry: (key, schema, note) => `${key}: ${summarizeType(schema)}${note ? ` # ${note}` : ""}`,
};
