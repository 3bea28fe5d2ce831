import { nameOf, textOf } from "../../syntax/form.js";
import { formsAround, replace, replaceName, type Edit } from "../edits/forms.js";
import { replaceKey } from "../edits/keys.js";
import { usesIn } from "../keys.js";
import { distinct } from "../places.js";
import type { Fix, FixContext } from "./fix.js";

export function useNearName(context: FixContext): Fix[] {
  const written = context.finding.suggestion;
  if (written === undefined) return [];
  const edits = (): Edit[] => editsFor(context, written);
  return [{ title: `Change to ${written}`, edits, isPreferred: true }];
}

const QUOTED = /^"([^"\\\p{Cc}]|\\["\\bfnrt])*"$/u;

function editsFor({ project, finding, span, workflow, step }: FixContext, written: string): Edit[] {
  const { catalog } = project;
  const { code, key } = finding;
  const name = QUOTED.test(written)
    ? String(JSON.parse(written))
    : written.replace(/^:|^"(.*)"$/, "$1");
  // Within a prompt a key is written bare, and so are a rule's names.
  if (code === "unknown-variable" || code === "bad-rule") return [replace(span, name)];
  if (code === "unknown-field" || code === "mistyped-predicate") {
    const [, slip] = /^[:"'\\]*([^"'\\[\]{}]+)["'\\]*$/.exec(textOf(span)) ?? [];
    return slip === undefined ? [] : replaceKey(catalog, span, slip, name);
  }
  if (key === undefined) {
    const [form] = formsAround(catalog, span);
    const isWhole = form?.start === span.start && form.end === span.end;
    if (!isWhole) return [replace(span, written)];
    if (nameOf(form) === undefined) return [];
    return [
      code === "bad-schema" && form.kind !== "string"
        ? replace(span, written)
        : replaceName(span, name),
    ];
  }
  const roles = code === "missing-key" ? ["reads", "example"] : ["tests"];
  const uses = (workflow ? usesIn(workflow) : []).filter((use) => {
    return use.step === step && use.key === key && roles.includes(use.role);
  });
  return distinct(uses.flatMap((use) => replaceKey(catalog, use.span, key, name)));
}
