import type { Span } from "./source.js";

export const SPELLINGS = ["edn", "yaml", "json"] as const;
export type Spelling = (typeof SPELLINGS)[number];

/** A file's extension decides its spelling. */
export function spellingOf(file: string): Spelling {
  if (/\.ya?ml$/i.test(file)) return "yaml";
  return /\.json$/i.test(file) ? "json" : "edn";
}

/** YAML and JSON differ only in their syntax: they share their schemas, predicates and wording. */
export function isEdn({ source }: Span): boolean {
  return spellingOf(source.file) === "edn";
}

/** How a message writes the name of a step, a key or a label. */
export type Naming = (name: string) => string;

/** For YAML and JSON, and for a name that the application's code gives. */
export const inQuotes: Naming = (name) => JSON.stringify(name);
const asKeyword: Naming = (name) => `:${name}`;

/** For a message that also holds others' words, which `wordedFor` would change. */
export function namingFor(span: Span): Naming {
  return isEdn(span) ? asKeyword : inQuotes;
}

const STRING_OR_KEYWORD = /"(?:[^"\\\n]|\\.)*"|(?<=^|[\s(]):([^\s,;"()[\]{}]*[^\s,;"()[\]{}.:])/g;

/** A message that names things as `:total`, in the words of the file that holds this span. */
export function wordedFor(span: Span, message: string): string {
  if (isEdn(span)) return message;
  return message.replace(STRING_OR_KEYWORD, (match, name: string | undefined, at: number) => {
    if (name === undefined) return match;
    const endsQuestion = name.endsWith("?") && message.slice(0, at).endsWith("Did you mean ");
    return endsQuestion ? `"${name.slice(0, -1)}"?` : `"${name}"`;
  });
}
