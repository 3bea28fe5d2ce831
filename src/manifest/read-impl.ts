import type { Form } from "../syntax/form.js";
import type { Report } from "../syntax/problem.js";
import { readList, readMention, readMentions, readTable, refuse, type Fields } from "./fields.js";
import type { CELL } from "./grammar.js";
import type { Argument, Cell, Implementation } from "./workflow.js";

export const DEFAULT_EXPORT = "default";
const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;

/** The keys that say where a cell's code lives, and how it is called. Only those that are written. */
export function readImpl(
  fields: Fields<typeof CELL>,
  report: Report,
): Pick<Cell, "impl" | "args" | "returns" | "fakes"> {
  const { impl, args, returns, fakes } = fields;
  return {
    ...(impl && { impl: readImplementation(impl, report) }),
    ...(args && { args: readList(args, report).flatMap((it) => readArgument(it, report) ?? []) }),
    ...(returns && { returns: readMention(returns, report) }),
    ...(fakes && { fakes: readMentions(fakes, report) }),
  };
}

/** `file#name`, with the file as the project's other paths are spelt. */
export function parseImpl(text: string): Omit<Implementation, "span"> | undefined {
  const [, path = text, name = DEFAULT_EXPORT] = /^(.*)#([^/\\]*)$/s.exec(text) ?? [];
  const parts: string[] = [];
  for (const [at, part] of path.trim().split(/[/\\]/).entries()) {
    if (part === ".." && ![undefined, "", ".."].includes(parts.at(-1))) parts.pop();
    else if (part !== "." && (part !== "" || at === 0)) parts.push(part);
  }
  const file = parts.join("/");
  return file !== "" && IDENTIFIER.test(name.trim()) ? { file, name: name.trim() } : undefined;
}

export function printImpl({ file, name }: Omit<Implementation, "span">): string {
  return name === DEFAULT_EXPORT ? file : `${file}#${name}`;
}

function readImplementation(span: Form, report: Report): Implementation | undefined {
  const parsed = span.kind === "string" ? parseImpl(span.value) : undefined;
  if (parsed) return { ...parsed, span };
  refuse(span, 'a file and its export, such as "src/articles/queries.ts#findArticle"', report);
  return undefined;
}

function readArgument(form: Form, report: Report): Argument | undefined {
  if (form.kind === "nil") refuse(form, "a name", report);
  if (form.kind !== "map") return readMention(form, report);
  const members = readTable(form, report).flatMap(({ name, span, value }) => {
    // `{ slug }` is short for `{ slug: slug }`, as in JavaScript.
    const source = value.kind === "nil" ? { name, span } : readMention(value, report);
    return source ? { ...source, property: name } : [];
  });
  return { members };
}
