import { digestOf } from "../../system/digest.js";
import { parseTypeScript } from "./syntax-tree.js";

const LAYOUT = /^(start|end|loc|range|extra|errors|comments|(leading|trailing|inner)Comments)$/;

/** By file. Many cells share one, and `status` asks for each of them. */
const latest = new Map<string, { text: string; syntax: string }>();

/** A text that changes with a TypeScript file's code, but not with its comments or its layout. */
export function bareSyntaxOf(file: string, text: string): string {
  const known = latest.get(file);
  if (known?.text === text) return known.syntax;
  // In JavaScript, the types stand in the comments.
  const program = /\.[cm]?ts$/.test(file) ? parseTypeScript(text) : undefined;
  const syntax = program
    ? digestOf(
        JSON.stringify(program, (key, value: unknown) => (LAYOUT.test(key) ? undefined : value)),
      )
    : text;
  latest.set(file, { text, syntax });
  return syntax;
}
