import { type Hover, MarkupKind } from "vscode-languageserver";
import { keysAvailableAt, producersAt } from "../analysis/available.js";
import { code, fenced, paragraphs } from "../authoring/brief/markdown.js";
import type { Status } from "../authoring/status-shape.js";
import { routingOf } from "../manifest/outcomes.js";
import type { CellStep, Workflow } from "../manifest/workflow.js";
import { summarizeSchema } from "../schema/print.js";
import type { MapSchema } from "../schema/schema.js";
import { locationOf } from "../syntax/source.js";
import type { Naming } from "./names.js";

/** A step's purpose and contract, and how its cell stands where a client has asked for status. */
export function hoverOver(naming: Naming, status: Status | undefined): Hover | null {
  const value = describe(naming, status);
  if (value === undefined) return null;
  return { contents: { kind: MarkupKind.Markdown, value }, range: locationOf(naming.span).range };
}

function describe({ step, workflow }: Naming, status: Status | undefined): string | undefined {
  if (step.kind === "workflow") {
    const { id, doc, input, output } = step.workflow;
    const contract = [keysOf("reads", input), output && keysOf("adds", output)];
    return paragraphs(`workflow ${code(id)}`, asText(doc), block(contract));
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
    block([...contractOf(step), availableAt(workflow, step.name)]),
  );
}

function availableAt(workflow: Workflow, name: string): string | undefined {
  const lines = keysAvailableAt(workflow, name).map(({ key, schema, always }) => {
    const producers = producersAt(workflow, name, key).map(({ step }) => {
      return step === undefined ? "the input" : `:${step}`;
    });
    const origin = `from ${producers.join(" or ")}${always ? "" : ", on some paths"}`;
    return `:${key} ${summarizeSchema(schema)} ; ${origin}`;
  });
  return lines.length > 0 ? ["", ";; available here", ...lines].join("\n") : undefined;
}

function contractOf(step: CellStep): (string | undefined)[] {
  const resources = step.cell.requires.map(({ name }) => `:${name}`);
  return [
    keysOf("reads", step.cell.input),
    resources.length > 0 ? `;; requires\n${resources.join(" ")}` : undefined,
    ...routingOf(step).outcomes.map(({ label, schema }) => {
      return keysOf(label === undefined ? "adds" : `on :${label}, adds`, schema);
    }),
  ];
}

function keysOf(heading: string, { entries }: MapSchema): string {
  const lines = entries.map(({ key, schema, optional }) => {
    return `:${key} ${summarizeSchema(schema)}${optional ? " ; optional" : ""}`;
  });
  return [`;; ${heading}${lines.length === 0 ? " nothing" : ""}`, ...lines].join("\n");
}

function block(parts: (string | undefined)[]): string {
  return fenced(parts.filter(Boolean).join("\n"), "clojure");
}

/** A manifest's text must not become a link, or an image that the editor would fetch. */
function asText(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]()<>#!|~&:$]/g, "\\$&");
}
