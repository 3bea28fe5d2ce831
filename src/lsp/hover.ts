import { type Hover, MarkupKind } from "vscode-languageserver";
import { keysAvailableAt, producersAt } from "../analysis/available.js";
import { code, fenced, paragraphs } from "../authoring/brief/markdown.js";
import type { Status } from "../authoring/status-shape.js";
import { routingOf } from "../manifest/outcomes.js";
import type { CellStep, Workflow } from "../manifest/workflow.js";
import type { MapSchema } from "../schema/schema.js";
import { locationOf } from "../syntax/source.js";
import { isEdn } from "../syntax/spelling.js";
import { CLOJURE, type Style, YAML } from "./hover-style.js";
import type { Naming } from "./names.js";

/** A step's purpose and contract, and how its cell stands where a client has asked for status. */
export function hoverOver(naming: Naming, status: Status | undefined): Hover | null {
  const value = describe(naming, status);
  if (value === undefined) return null;
  return { contents: { kind: MarkupKind.Markdown, value }, range: locationOf(naming.span).range };
}

function describe(
  { step, workflow, span }: Naming,
  status: Status | undefined,
): string | undefined {
  const style = isEdn(span) ? CLOJURE : YAML;
  if (step.kind === "workflow") {
    const { id, doc, input, output } = step.workflow;
    const contract = [keysOf("reads", input, style), output && keysOf("adds", output, style)];
    return paragraphs(`workflow ${code(id)}`, asText(doc), block(contract, style));
  }
  if (step.kind !== "cell") return undefined;
  const { id, doc } = step.cell;
  const standing = status?.workflows
    .find(({ file }) => file === workflow.span.source.file)
    ?.cells.find((cell) => cell.id === id);
  const state = standing ? ` · **${standing.state}**, ${asText(standing.reason)}` : "";
  return paragraphs(
    `cell ${code(id)}${state}`,
    asText(doc),
    block([...contractOf(step, style), availableAt(workflow, step.name, style)], style),
  );
}

function availableAt(workflow: Workflow, name: string, style: Style): string | undefined {
  const lines = keysAvailableAt(workflow, name).map(({ key, schema, always }) => {
    const producers = producersAt(workflow, name, key).map(({ step }) => {
      return step === undefined ? "the input" : style.name(step);
    });
    const origin = `from ${producers.join(" or ")}${always ? "" : ", on some paths"}`;
    return style.entry(key, schema, origin);
  });
  return lines.length > 0 ? ["", style.heading("available here"), ...lines].join("\n") : undefined;
}

function contractOf(step: CellStep, style: Style): (string | undefined)[] {
  const resources = step.cell.requires.map(({ name }) => style.name(name));
  return [
    keysOf("reads", step.cell.input, style),
    resources.length > 0 ? `${style.heading("requires")}\n${resources.join(" ")}` : undefined,
    ...routingOf(step).outcomes.map(({ label, schema }) => {
      return keysOf(label === undefined ? "adds" : `on ${style.name(label)}, adds`, schema, style);
    }),
  ];
}

function keysOf(heading: string, { entries }: MapSchema, style: Style): string {
  const lines = entries.map(({ key, schema, optional }) => {
    return style.entry(key, schema, optional ? "optional" : undefined);
  });
  return [style.heading(lines.length === 0 ? `${heading} nothing` : heading), ...lines].join("\n");
}

function block(parts: (string | undefined)[], { language }: Style): string {
  return fenced(parts.filter(Boolean).join("\n"), language);
}

/** A manifest's text must not become a link, or an image that the editor would fetch. */
function asText(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]()<>#!|~&:$]/g, "\\$&");
}
