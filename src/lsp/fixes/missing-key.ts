import type { Catalog } from "../../manifest/catalog.js";
import { inputOfStep } from "../../manifest/each.js";
import { exitTargetsOf } from "../../manifest/exits.js";
import { routingOf } from "../../manifest/outcomes.js";
import { transitionTableOf } from "../../manifest/read-contract.js";
import type { CellStep, Workflow } from "../../manifest/workflow.js";
import { entryOf } from "../../schema/parts.js";
import type { Entry } from "../../schema/schema.js";
import { writeKey } from "../../schema/short/names.js";
import { fieldOf, type Form, type MapForm } from "../../syntax/form.js";
import { isEdn } from "../../syntax/spelling.js";
import { printKey } from "../../syntax/words.js";
import {
  addEntryUnder,
  CannotEdit,
  formsAround,
  pairOf,
  setValue,
  type Edit,
} from "../edits/forms.js";
import { addKey, makeOptional, typeIn } from "../edits/keys.js";
import { graphAround } from "../edits/steps.js";
import { usesIn } from "../keys.js";
import type { Fix, FixContext } from "./fix.js";

const MOST_PRODUCERS = 3;

/** A cell on the path, and those of its outcomes that go on along it. */
interface Producer {
  readonly step: CellStep;
  readonly labels: readonly (string | undefined)[];
}

export function supplyKey({ project: { catalog }, finding, workflow, step }: FixContext): Fix[] {
  const { key, path = [] } = finding;
  if (!workflow || key === undefined) return [];
  const own = usesIn(workflow).find((it) => {
    return it.step === step && it.key === key && it.role === "reads";
  });
  const needed =
    step?.kind === "workflow" ? inputOfStep(step) : exitTargetsOf(workflow).get(finding.cell ?? "");
  const entry = needed ? entryOf(needed, key) : own?.entry;
  if (!entry) return [];
  const producers = producersOn(workflow, path).filter(({ step }) => !declares(step, key));
  return [
    ...producers.slice(0, MOST_PRODUCERS).map((producer) => ({
      title: `Add ${printKey(key)} to the output of ${printKey(producer.step.name)}`,
      edits: () => addToOutput(catalog, producer, entry),
    })),
    {
      title: `Add ${printKey(key)} to the workflow's input`,
      edits: () => addToInput(catalog, workflow, entry),
    },
    {
      title: `Make ${printKey(key)} optional in ${printKey(finding.cell ?? "")}`,
      edits: () =>
        entry.span && key !== step?.each?.of.name ? makeOptional(catalog, entry.span, key) : [],
    },
  ];
}

/** The nearest first. A cell that the path leaves by failing adds nothing to it. */
function producersOn({ steps }: Workflow, path: readonly string[]): Producer[] {
  const producers = path.slice(0, -1).flatMap((name, at): Producer[] => {
    const step = steps.get(name);
    const isMember = step?.kind === "join";
    const cells = isMember ? step.members.map((it) => steps.get(it.name)) : [step];
    if (
      isMember &&
      !step.edges.some((it) => it.label?.name !== "failure" && it.target.name === path[at + 1])
    )
      return [];
    return cells
      .filter((cell) => cell?.kind === "cell")
      .filter(({ each }) => !each)
      .map((cell) => {
        const { outcomes } = routingOf(cell);
        const taken = outcomes.filter(({ edge }) => isMember || edge?.target.name === path[at + 1]);
        return { step: cell, labels: taken.map(({ label }) => label) };
      });
  });
  return producers.filter(({ labels }) => labels.length > 0).reverse();
}

function declares({ cell: { output } }: CellStep, key: string): boolean {
  return output.kind === "single" && entryOf(output.schema, key) !== undefined;
}

function addToOutput(catalog: Catalog, { step: { cell }, labels }: Producer, entry: Entry): Edit[] {
  const forms = formsAround(catalog, cell.span);
  const [form, root] = [forms[1], forms.at(-1)];
  if (form?.kind !== "map" || !root) return [];
  const type = typeIn(root, entry.schema, entry.span, catalog.sharedSchemas());
  const { output } = cell;
  if (output.kind === "single") return addUnder(form, ["schema"], "output", entry.key, type);
  const written = fieldOf(fieldOf(form, "schema"), "output");
  const table = transitionTableOf(written) ?? written;
  if (table?.kind !== "map") return [];
  return labels.flatMap((label = "") => {
    const schema = output.schemas.get(label);
    if (schema && entryOf(schema, entry.key)) throw new CannotEdit("It is there, as optional.");
    return addUnder(table, [], label, entry.key, type);
  });
}

/** Only where the input is declared. Else it is the start cell's, which would then read the key. */
function addToInput(catalog: Catalog, workflow: Workflow, entry: Entry): Edit[] {
  const root = graphAround(catalog, workflow.span);
  const input = fieldOf(fieldOf(root, "schema"), "input") ?? fieldOf(root, "input-schema");
  if (!input || input.kind === "nil" || entryOf(workflow.input, entry.key)) return [];
  return addKey(input, entry.key, typeIn(root, entry.schema, entry.span, catalog.sharedSchemas()));
}

/** Adds a key to the schema that stands under `name`, or writes that schema. */
function addUnder(map: MapForm, path: string[], name: string, key: string, type: string): Edit[] {
  const holder = path.reduce<Form | undefined>(fieldOf, map);
  const pair = holder?.kind === "map" ? pairOf(holder, name) : undefined;
  if (pair && pair.value.kind !== "nil") return addKey(pair.value, key, type);
  const schema = { entries: [[isEdn(map) ? key : writeKey(key, false), { code: type }] as const] };
  if (pair && holder?.kind === "map") return [setValue(holder, pair, schema)];
  return addEntryUnder(map, path, [name, schema]);
}
