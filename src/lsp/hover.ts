import { MarkupKind, type Hover } from "vscode-languageserver";
import { keysAvailableAt, producersAt } from "../analysis/available.js";
import { outputOf } from "../analysis/flow/flow.js";
import { hasEach, outputOfEach, type EachStep } from "../manifest/each.js";
import { exitTargetsOf } from "../manifest/exits.js";
import { loneStepOf } from "../manifest/helpers.js";
import { routingOf } from "../manifest/outcomes.js";
import { kindOfPrompt } from "../manifest/read-prompt.js";
import { lineOf as lineOfRule } from "../manifest/rules.js";
import type { Cell, CellStep, Workflow } from "../manifest/workflow.js";
import { differencesOf, lineOf as lineOfDifference } from "../schema/difference.js";
import { schemaNamed } from "../schema/malli/registry.js";
import { docOf, isFaulty, resolved } from "../schema/parts.js";
import { summarizeSchema } from "../schema/print.js";
import type { MapSchema, Schema } from "../schema/schema.js";
import { asOneMap } from "../schema/selection.js";
import { summarizeType } from "../schema/short/print.js";
import { nameOf } from "../syntax/form.js";
import { isEdn } from "../syntax/spelling.js";
import { asText, bullets, code, fenced, paragraphs } from "../system/markdown.js";
import { referenceAt } from "./copies.js";
import { subjectAt, type Cursor, type Subject } from "./cursor.js";
import { usesLike, type KeyUse } from "./keys.js";
import { definitionsOfSchema, scopeAt, type SchemaName } from "./named-schemas.js";
import { rangeOf } from "./places.js";
import { sourceTypeHoverAt } from "./source-types.js";
import { declarationsOf, stepsMadeBy, type PlacedStep } from "./steps.js";

/** Past this many lines of one list, a hover only counts the rest. */
const MOST_LISTED = 100;

/** How a hover lists keys, in the spelling of its file. */
interface Style {
  readonly language: string;
  readonly heading: (text: string) => string;
  readonly name: (name: string) => string;
  readonly type: (schema: Schema) => string;
  readonly entry: (key: string, schema: Schema, note?: string) => string;
}

const CLOJURE: Style = {
  language: "clojure",
  heading: (text) => `;; ${text}`,
  name: (name) => `:${name}`,
  type: summarizeSchema,
  entry: (key, schema, note) => `:${key} ${summarizeSchema(schema)}${note ? ` ; ${note}` : ""}`,
};

/** For JSON too, which has no comments. */
const YAML: Style = {
  language: "yaml",
  heading: (text) => `# ${text}`,
  name: (name) => name,
  type: summarizeType,
  entry: (key, schema, note) => `${key}: ${summarizeType(schema)}${note ? ` # ${note}` : ""}`,
};

export function hoverAt(cursor: Cursor): Hover | null {
  const type = sourceTypeHoverAt(cursor);
  if (type) return type;
  const reference = referenceAt(cursor);
  if (reference?.words) {
    return {
      contents: { kind: MarkupKind.Markdown, value: reference.words },
      range: rangeOf(reference.span),
    };
  }
  const subject = subjectAt(cursor);
  const value = subject && describe(cursor, subject, isEdn(subject.span) ? CLOJURE : YAML);
  if (!subject || !value) return null;
  return { contents: { kind: MarkupKind.Markdown, value }, range: rangeOf(subject.span) };
}

function describe(cursor: Cursor, subject: Subject, style: Style): string | undefined {
  const { project } = cursor;
  if (subject.kind === "key") return describeKey(cursor, subject.use, style);
  if (subject.kind === "schema") return describeNamed(cursor, subject.named, style);
  if (subject.kind === "fragment-file") return undefined;
  const { graph, step, name, role } = subject.slot;
  const stepName = subject.kind === "step" ? name : nameOf(step);
  const [declaration] = graph && stepName ? declarationsOf(project, graph, stepName) : [];
  const [placed] = declaration ? stepsMadeBy(project, declaration) : [];
  if (placed && role !== "shared") return describeStep(cursor, placed, style);
  const workflow = project.catalog.workflowIn(cursor.file);
  if (workflow && role === "workflow-id") return describeWorkflow(workflow, style);
  if (workflow && role === "target") return describeExit(workflow, name, style);
  const cell = subject.kind === "id" && project.catalog.contracts().find(({ id }) => id === name);
  if (!cell) return undefined;
  return paragraphs(headingOf(cursor, cell), block(style, contractOf(loneStepOf(cell), style)));
}

function describeNamed(
  { project, file }: Cursor,
  named: SchemaName,
  style: Style,
): string | undefined {
  const { name, span } = named;
  const ref = schemaNamed(name, span, scopeAt(named));
  if (ref?.kind !== "ref" || isFaulty(resolved(ref))) return undefined;
  const target = ref.resolve();
  const home = definitionsOfSchema(project, named)[0]?.source.file ?? file;
  const isListed =
    target.kind === "map" && !target.closed && !target.open && target.brand === undefined;
  const keys = asOneMap(target);
  return paragraphs(
    `schema ${code(name)}${home === file ? "" : ` in ${code(home)}`}`,
    asText(docOf(ref) ?? ""),
    block(style, [
      isListed ? undefined : style.entry(name, target),
      keys && keysOf("has", keys, style),
    ]),
  );
}

function describeStep(cursor: Cursor, { workflow, step }: PlacedStep, style: Style): string {
  const around = [hasEach(step) && eachOf(step, style), availableAt(workflow, step.name, style)];
  const available = around.filter(Boolean).join("\n");
  switch (step.kind) {
    case "cell":
      return paragraphs(
        headingOf(cursor, step.cell),
        block(style, [...contractOf(step, style), available]),
      );
    case "workflow":
      return describeWorkflow(step.workflow, style, available);
    case "join": {
      const members = step.members.map(({ name }) => code(name)).join(", ");
      return paragraphs(`${step.strategy} join of ${members}`, block(style, [available.trim()]));
    }
    case "unresolved":
      return block(style, [available.trim()]);
  }
}

function eachOf(step: EachStep, style: Style): string {
  const { of, as, concurrency } = step.each;
  const heading = `for each ${style.name(as.name)} of ${style.name(of.name)}, ${concurrency} at a time; in all, adds`;
  return `\n${keysOf(heading, outputOfEach(step, outputOf), style)}`;
}

function headingOf({ open }: Cursor, { id, doc, prompt }: Cell): string {
  const status = open.statusOf(id);
  const state = status ? ` · **${status.state}**, ${asText(status.reason)}` : "";
  const kind = prompt ? `${kindOfPrompt(prompt)} cell` : "cell";
  const verified = prompt?.agent && `Verified by ${code(prompt.agent.verify.name)}.`;
  return paragraphs(`${kind} ${code(id)}${prompt ? "" : state}`, asText(doc), verified);
}

function describeWorkflow(workflow: Workflow, style: Style, available?: string): string {
  const { id, doc, input, output, outcomes } = workflow;
  const adds = outcomes
    ? [...outcomes].map(([exit, keys]) => keysOf(`on ${style.name(exit)}, adds`, keys, style))
    : [output && keysOf("adds", output, style)];
  const contract = [keysOf("reads", input, style), ...adds];
  return paragraphs(`workflow ${code(id)}`, asText(doc), block(style, [...contract, available]));
}

function describeExit(workflow: Workflow, target: string, style: Style): string | undefined {
  const keys = exitTargetsOf(workflow).get(target);
  if (!keys) return undefined;
  const lines = [keysOf("gives", keys, style), availableAt(workflow, target, style)];
  return paragraphs(`exit ${code(target)} of ${code(workflow.id)}`, block(style, lines));
}

function availableAt(workflow: Workflow, name: string, style: Style): string | undefined {
  const keys = keysAvailableAt(workflow, name);
  const lines = keys.map(({ key, schema, always }) => {
    const origin = originOf(workflow, name, key, style.name);
    return style.entry(key, schema, always ? origin : `${origin}, on some paths`);
  });
  return keys.length > 0 ? ["", style.heading("available here"), ...lines].join("\n") : undefined;
}

/** As in "from the input or start". */
export function originOf(
  workflow: Workflow,
  step: string,
  key: string,
  spell = (name: string): string => name,
): string {
  const producers = producersAt(workflow, step, key);
  const names = producers.map((it) => (it.step === undefined ? "the input" : spell(it.step)));
  return `from ${names.join(" or ")}`;
}

function contractOf(step: CellStep, style: Style): (string | undefined)[] {
  const resources = step.cell.requires.map(({ name }) => style.name(name));
  return [
    keysOf("reads", step.cell.input, style),
    resources.length > 0 ? `${style.heading("requires")}\n${resources.join(" ")}` : undefined,
    ...routingOf(step).outcomes.map(({ label, schema }) => {
      return keysOf(label === undefined ? "adds" : `on ${style.name(label)}, adds`, schema, style);
    }),
    linesOf("given", step.cell.given.map(lineOfRule), style),
    linesOf("ensures", step.cell.ensures.map(lineOfRule), style),
    linesOf("ambient", step.cell.ambient.map(style.name), style),
  ];
}

function linesOf(heading: string, lines: readonly string[], style: Style): string | undefined {
  return lines.length > 0 ? [style.heading(heading), ...lines].join("\n") : undefined;
}

function keysOf(heading: string, { entries }: MapSchema, style: Style): string {
  const lines = entries.map(({ key, schema, optional }) => {
    return style.entry(key, schema, optional ? "optional" : undefined);
  });
  return [style.heading(lines.length > 0 ? heading : `${heading} nothing`), ...lines].join("\n");
}

function describeKey({ project }: Cursor, use: KeyUse, style: Style): string {
  const all = usesLike(project.catalog, use);
  // Seen on their own, a fragment and a shared cell only repeat what their hosts say.
  const placed = all.filter(({ workflow }) => workflow && workflow.entry === undefined);
  const uses = placed.length > 0 ? placed : all;
  const list = (heading: string, ifNone: string, ...roles: KeyUse["role"][]): string => {
    const chosen = uses.filter(({ role }) => roles.includes(role));
    const lines = [...new Set(chosen.map((it) => lineOf(it, use.workflow, style)))];
    const more = lines.length - MOST_LISTED;
    const shown = more > 0 ? [...lines.slice(0, MOST_LISTED), `and ${more} more`] : lines;
    return lines.length > 0 ? `${heading}\n${bullets(shown)}` : ifNone;
  };
  const entries = uses.flatMap(({ entry }) => entry ?? []);
  const docs = [...entries.map(({ doc }) => doc), ...entries.map(({ schema }) => docOf(schema))];
  const isInput = use.workflow?.input.entries.some(({ key }) => key === use.key);
  return paragraphs(
    `key ${code(style.name(use.key))}`,
    asText(docs.find(Boolean) ?? ""),
    list("Made by", isInput ? "Given in the workflow's input." : "Nothing makes it.", "makes"),
    list("Read by", "Nothing reads it.", "reads", "tests", "rule"),
    namesakesAmong(uses, style),
  );
}

/** Two schemas may have one name, or the same beginning, and so look alike in the lists. */
function namesakesAmong(uses: readonly KeyUse[], style: Style): string | undefined {
  const firsts = new Map<string, { schema: Schema; who: string }>();
  const lines = new Set<string>();
  for (const use of uses) {
    if (!use.entry) continue;
    const { schema } = use.entry;
    const first = firsts.get(style.type(schema)) ?? { schema, who: userOf(use, style) };
    firsts.set(style.type(schema), first);
    for (const difference of differencesOf(first.schema, schema, style.type))
      lines.add(
        `from ${first.who} to ${userOf(use, style)}, ${code(lineOfDifference(difference))}`,
      );
  }
  if (lines.size === 0) return undefined;
  return `These look alike, and differ\n${bullets([...lines].slice(0, MOST_LISTED))}`;
}

function userOf({ step, cell, role }: KeyUse, style: Style): string {
  const name = step?.name ?? cell?.id;
  if (name !== undefined) return code(style.name(name));
  return role === "makes" ? "the input" : "the output";
}

function lineOf(use: KeyUse, here: Workflow | undefined, style: Style): string {
  const { workflow, role, entry } = use;
  const who = userOf(use, style);
  const where = workflow && workflow !== here ? ` in ${code(workflow.id)}` : "";
  if (!entry) return `a ${role === "rule" ? "rule" : "dispatch"} of ${who}${where}`;
  return `${who}${where}, as ${code(style.type(entry.schema))}${entry.optional ? ", optional" : ""}`;
}

function block({ language }: Style, parts: (string | undefined)[]): string {
  const text = parts.filter(Boolean).join("\n");
  return text && fenced(text, language);
}
