import type { Catalog } from "../manifest/catalog.js";
import type { Workflow } from "../manifest/workflow.js";
import { entriesOf, type Form, itemsOf, nameOf, textOf } from "../syntax/form.js";
import { type Position, positionAt, type Span } from "../syntax/source.js";

/** The maps whose keys, and the lists whose items, are names of steps. */
const BY_STEP = new Set([
  "edges",
  "dispatches",
  "timeouts",
  "resilience",
  "transforms",
  "pipeline",
]);

/** The step that the text around a position is about: its definition, or its row in a table. */
export function nodeAt(
  catalog: Catalog,
  workflow: Workflow,
  file: string,
  position: Position,
): string | undefined {
  const steps = [...workflow.steps.values()];
  const isAt = (span: Span, form: Form): boolean =>
    span.source.file === file && span.start === form.start;
  const holds = (first: Span, last: Span): boolean =>
    !isBefore(position, positionAt(first.source, first.start)) &&
    !isBefore(positionAt(last.source, last.end), position);

  function within(form: Form, table?: string): string | undefined {
    const rows = itemsOf(form)?.map((item) => ({ key: item, value: item })) ?? entriesOf(form);
    const row = rows.find(({ key, value }) => holds(key, value));
    // A fragment's steps have other names in the workflow than in their own text.
    const named = (key: Form): string | undefined =>
      steps.find(({ span }) => span.source.file === file && textOf(span) === textOf(key))?.name ??
      workflow.steps.get(nameOf(key) ?? "")?.name;
    const own =
      steps.find(({ span }) => row && isAt(span, row.key)) ??
      steps.find((step) => {
        return (
          step.kind === "cell" && entriesOf(form).some(({ value }) => isAt(step.cell.span, value))
        );
      });
    if (own || !row) return own?.name;
    return BY_STEP.has(table ?? "") ? named(row.key) : within(row.value, nameOf(row.key));
  }

  const root = catalog.documentIn(file)?.root;
  return root && within(root);
}

function isBefore(one: Position, other: Position): boolean {
  return one.line < other.line || (one.line === other.line && one.character < other.character);
}
