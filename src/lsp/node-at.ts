import type { NodeName } from "../graph/messages.js";
import type { Catalog } from "../manifest/catalog.js";
import { targetOfExit } from "../manifest/exits.js";
import type { Step, Workflow } from "../manifest/workflow.js";
import { workflowsFrom } from "../project/cells.js";
import { entriesOf, type Form, itemsOf, nameOf, type Pair } from "../syntax/form.js";
import { type Position, positionAt, type Span } from "../syntax/source.js";
import { endOf } from "./edits/forms.js";
import { writtenName } from "./edits/steps.js";

/** The maps whose keys, and the lists whose items, are names of steps. */
const BY_STEP = new Set([
  "edges",
  "dispatches",
  "timeouts",
  "resilience",
  "transforms",
  "pipeline",
]);

/** What the text around a position is about, in this workflow and in each that it runs. */
export function nodesAt(
  catalog: Catalog,
  outermost: Workflow,
  file: string,
  position: Position,
): NodeName[] {
  const root = catalog.documentIn(file)?.root;
  const rows = root ? rowsAround(root, position) : [];
  return workflowsFrom(outermost).flatMap((workflow) =>
    nodesIn(workflow, file, rows).map((node) => {
      return workflow === outermost ? { node } : { workflow: workflow.id, node };
    }),
  );
}

/** A map or a list, and its row that holds the position, if one does. */
interface Row {
  readonly table: Form;
  readonly row?: Pair;
}

/** The outermost first. */
function rowsAround(table: Form, position: Position): Row[] {
  const pairs = itemsOf(table)?.map((item) => ({ key: item, value: item })) ?? entriesOf(table);
  const row = pairs.find((pair) => {
    const { source, start } = pair.key;
    const end = pair.key === pair.value ? pair.key.end : endOf(pair);
    return (
      !isBefore(position, positionAt(source, start)) && !isBefore(positionAt(source, end), position)
    );
  });
  return [{ table, row }, ...(row ? rowsAround(row.value, position) : [])];
}

/** The steps whose definition, or whose row in a table, is among these. Or else an exit. */
function nodesIn(workflow: Workflow, file: string, rows: readonly Row[]): string[] {
  const steps = [...workflow.steps.values()];
  const isAt = (span: Span, form: Form): boolean =>
    span.source.file === file && span.start === form.start;
  const isOwnFile = workflow.span.source.file === file;
  const keys = rows.map(({ row }) => nameOf(row?.key));

  /** A fragment's entry has another name in the workflow than in its own text. */
  function named(name: string, graph: Form | undefined): Step | undefined {
    const isHost = isOwnFile && graph === rows[0]?.table;
    const written = steps.filter(({ span }) => {
      return (
        span.source.file === file && graph && graph.start <= span.start && span.end <= graph.end
      );
    });
    const own = isHost ? undefined : written.find((step) => writtenName(step) === name);
    return own ?? (isHost || written.length > 0 ? workflow.steps.get(name) : undefined);
  }

  for (const [depth, { table, row }] of rows.entries()) {
    const defined = steps.filter((step) => {
      if (row && isAt(step.span, row.key)) return true;
      const id = step.kind === "cell" && entriesOf(table).find(({ key }) => nameOf(key) === "id");
      return id && isAt(step.cell.span, id.value);
    });
    if (defined.length > 0) return defined.map(({ name }) => name);
    const exit = [...(workflow.outcomeSpans ?? [])].find(([, span]) => row && isAt(span, row.key));
    if (exit) return [targetOfExit(exit[0])];
    if (!BY_STEP.has(keys[depth - 1] ?? "")) continue;
    const step = named(keys[depth] ?? "", rows[depth - 1]?.table);
    return step ? [step.name] : [];
  }
  return [];
}

function isBefore(one: Position, other: Position): boolean {
  return one.line < other.line || (one.line === other.line && one.character < other.character);
}
