/** Fixes for two names that are nearly the same. Either may be the slip, so each end has one. */
import { START } from "../../manifest/workflow.js";
import type { Entry } from "../../schema/schema.js";
import { entriesOf, fieldOf, nameOf, textOf } from "../../syntax/form.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Span } from "../../syntax/source.js";
import { printKey } from "../../syntax/words.js";
import { namedSchemaAround } from "../edits/entries.js";
import { formsAround, replace, replaceName, type Edit } from "../edits/forms.js";
import { replaceKey } from "../edits/keys.js";
import { usesIn } from "../keys.js";
import { distinct } from "../places.js";
import { renameKeyOfStep, respellKey } from "../rename/keys.js";
import { declarationOf, type Slip } from "./declarations.js";
import { entriesAlong, readerOf } from "./ends.js";
import type { Change, Fix, FixContext } from "./fix.js";
import { usualOf } from "./usual-spelling.js";

/** These suggest a name of the project's, even where no manifest declares it. */
const OF_THE_PROJECT = [
  "bad-call",
  "bad-copy",
  "bad-each",
  "bad-example",
  "bad-scenario",
  "bad-trigger",
  "missing-key",
  "mistyped-predicate",
  "never-given",
  "type-mismatch",
  "type-unproven",
  "undeclared-resource",
  "unknown-field",
  "unknown-variable",
  "unproduced-key",
];

const QUOTED = /^"([^"\\\p{Cc}]|\\["\\bfnrt])*"$/u;

export function useNearName(whole: FixContext): Fix[] {
  const context = { ...whole, span: placeOfSlip(whole) };
  const { project, finding, span } = context;
  const written = finding.suggestion;
  if (written === undefined) return [];
  const declared = QUOTED.test(written)
    ? String(JSON.parse(written))
    : written.replace(/^:|^"(.*)"$/, "$1");
  const read = keyRead(context);
  if (!read) {
    const used = textOf(span).replace(/^[:"'\\]+|["'\\]+$/g, "");
    const edits = (): Change => editsFor(context, written, declared);
    return eitherEnd(context, { used, declared }, { title: `Change to ${written}`, edits });
  }
  const { workflow, step } = context;
  const named = read.span && namedSchemaAround(project.catalog, read.span);
  const edits = (): Change => {
    if (!read.span || !workflow) return [];
    const isOwn = named === undefined && step?.kind === "cell" && read.isAtTop;
    return isOwn
      ? renameKeyOfStep(context, { workflow, step }, read.key, declared)
      : respellKey(context, { key: read.key, span: read.span, role: "reads" }, declared);
  };
  const where = named === undefined ? "" : ` in the schema ${printKey(named)}`;
  return eitherEnd(
    context,
    { used: read.key, declared },
    { title: `Change to ${written}${where}`, edits },
  );
}

/** `here` corrects the finding's place. The fix that corrects the odd one out is preferred. */
function eitherEnd(context: FixContext, slip: Slip, here: Fix): Fix[] {
  // In `end/paid` and `_exit/sent`, only the exit's name is the project's.
  const [used = "", declared = ""] = [slip.used, slip.declared].map((name) =>
    name.replace(/^(end|_exit)\//, ""),
  );
  const declaration = declarationOf(context, { used, declared });
  if (!declaration && !OF_THE_PROJECT.includes(context.finding.code)) {
    return [{ ...here, isPreferred: true }];
  }
  const usual = used === START ? used : usualOf(context, used, declared);
  const fixes: Fix[] = [{ ...here, isPreferred: usual === declared }];
  if (!declaration) return fixes;
  const there = {
    title: `Change ${printKey(declared)} to ${printKey(used)} ${declaration.where}`,
    edits: declaration.rename,
    isPreferred: usual === used,
  };
  return [...fixes, there];
}

/** The finding of an example may cover all of it. */
function placeOfSlip({ project, fault, span }: FixContext): Span {
  const [example] = formsAround(project.catalog, span);
  if (fault?.code !== "bad-example" || fault.flaw.kind !== "undeclared") return span;
  const { part, flaw } = fault;
  const form = fieldOf(example, part);
  if (part === "transition") return form ?? span;
  return entriesOf(form).find(({ key }) => nameOf(key) === flaw.name)?.key ?? span;
}

export function useNearHelper(context: FixContext): Fix[] {
  const { project, span } = context;
  const used = nameOf(formsAround(project.catalog, span)[0]) ?? "";
  const declared = nearMiss(
    used,
    project.catalog.functions().map(({ id }) => id.name),
  );
  return declared === undefined ? [] : eitherName(context, { used, declared });
}

/** For a finding whose place is the name, and nothing more. */
export function eitherName(context: FixContext, slip: Slip): Fix[] {
  const edits = (): Edit[] => [replaceName(context.span, slip.declared)];
  return eitherEnd(context, slip, { title: `Change to ${printKey(slip.declared)}`, edits });
}

/** Where the slip is between two contracts: the key as the reader declares it, at whatever depth. */
function keyRead(context: FixContext): (Entry & { isAtTop: boolean }) | undefined {
  const { fault } = context;
  const reader = readerOf(context);
  const inside = fault && "fit" in fault ? fault.inside : [];
  const entry = reader && entriesAlong(reader.entry, inside).at(-1);
  return entry && { ...entry, isAtTop: inside.length === 0 };
}

function editsFor(context: FixContext, written: string, name: string): Edit[] {
  const { project, finding, span, workflow, step } = context;
  const { catalog } = project;
  const { code, key } = finding;
  // Within a prompt a key is written bare, and so are a rule's names.
  if (code === "unknown-variable" || code === "bad-rule") return [replace(span, name)];
  if (code === "unproduced-key" && key !== undefined) {
    const uses = (workflow ? usesIn(workflow) : []).filter((use) => {
      return use.step === step && use.key === key && use.role === "tests";
    });
    return distinct(uses.flatMap((use) => replaceKey(catalog, use.span, key, name)));
  }
  if (code === "unknown-field" || code === "mistyped-predicate") {
    const [, slip] = /^[:"'\\]*([^"'\\[\]{}]+)["'\\]*$/.exec(textOf(span)) ?? [];
    return slip === undefined ? [] : replaceKey(catalog, span, slip, name);
  }
  const [form] = formsAround(catalog, span);
  const isWhole = form?.start === span.start && form.end === span.end;
  // Inside a string, the name keeps the quotes that it has, escaped or not.
  const [, open = "", close = ""] = /^(\\?["']+).*?(\\?["']*\\?)$/.exec(textOf(span)) ?? [];
  if (!isWhole) return [replace(span, open ? open + name + close : written)];
  if (nameOf(form) === undefined) return [];
  return [
    code === "bad-schema" && form.kind !== "string"
      ? replace(span, written)
      : replaceName(span, name),
  ];
}
