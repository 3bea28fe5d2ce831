import { flowOf } from "../../analysis/flow/flow.js";
import { expectsGiver } from "../../analysis/rules/never-given.js";
import type { Catalog } from "../../manifest/catalog.js";
import { routingOf } from "../../manifest/outcomes.js";
import { transitionTableOf } from "../../manifest/read-contract.js";
import type { CellStep, Workflow } from "../../manifest/workflow.js";
import { entryOf } from "../../schema/parts.js";
import { EMPTY_MAP, type Entry } from "../../schema/schema.js";
import { writeKey } from "../../schema/short/names.js";
import { fieldOf, type Form, type MapForm } from "../../syntax/form.js";
import { isEdn } from "../../syntax/spelling.js";
import { printKey } from "../../syntax/words.js";
import {
  addEntry,
  addEntryUnder,
  CannotEdit,
  formsAround,
  pairOf,
  setValue,
  type Edit,
} from "../edits/forms.js";
import { addKey, typeIn, typeOfEntry } from "../edits/keys.js";
import type { Literal } from "../edits/literal.js";
import { graphAround } from "../edits/steps.js";
import { changesAt, producerOf, readerOf, type End } from "./ends.js";
import { changeOf, editsIn, type Fix, type FixContext } from "./fix.js";

const MOST_PRODUCERS = 3;

/** A cell on the path, and those of its outcomes that go on along it. */
interface Producer {
  readonly step: CellStep;
  readonly labels: readonly (string | undefined)[];
}

export function supplyKey(context: FixContext): Fix[] {
  const { project, finding, fault, workflow, step } = context;
  const reader = readerOf(context);
  if (!workflow || !reader) return [];
  const { entry } = reader;
  const key = printKey(entry.key);
  const producers = producersOn(workflow, finding.path ?? []).filter(
    ({ step }) => !declares(step, entry.key),
  );
  const mayOmit = fault?.code === "missing-key" ? fault.mayOmit : undefined;
  const setOptional = (end: End, optional: boolean): Fix[] => {
    const title = `Make ${key} ${optional ? "optional" : "required"}`;
    return changesAt(context, end, [], title, (it) => ({ ...it, optional }));
  };
  const asOptional = entry.key === step?.each?.of.name ? [] : setOptional(reader, true);
  return [
    ...(mayOmit ? setOptional(producerOf(context, mayOmit), false) : []),
    ...producers.slice(0, MOST_PRODUCERS).map((producer) => ({
      title: `Add ${key} to the output of ${printKey(producer.step.name)}`,
      edits: () => addToOutput(project.catalog, producer, entry),
    })),
    { title: `Add ${key} to the workflow's input`, edits: () => addToInput(context, entry) },
    ...asOptional.map((fix) => (mayOmit ? fix : withWayIn(context, fix, entry))),
  ];
}

export function letCallerGive(context: FixContext): Fix[] {
  const entry = readerOf(context)?.entry;
  if (!entry) return [];
  const title = `Add ${printKey(entry.key)} to the workflow's input, as optional`;
  return [{ title, edits: () => addToInput(context, entry) }];
}

/** An optional key that nothing gives is a finding too, so the caller may then give it. */
function withWayIn(context: FixContext, fix: Fix, entry: Entry): Fix {
  const { workflow, step } = context;
  const edits = editsIn(changeOf(fix));
  if (!workflow || step?.kind !== "cell" || !edits[0]) return fix;
  const flow = flowOf(workflow);
  if (flow.keys().includes(entry.key) || !expectsGiver(workflow, flow, edits[0])) return fix;
  return {
    title: `${fix.title}, and let the caller give it`,
    edits: () => [...edits, ...addToInput(context, { ...entry, optional: true })],
  };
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

/** An input that is not declared is the start cell's, which must not read the key. So it is declared. */
function addToInput({ project: { catalog }, workflow }: FixContext, entry: Entry): Edit[] {
  if (!workflow || workflow.entry !== undefined || entryOf(workflow.input, entry.key)) return [];
  const root = graphAround(catalog, workflow.span);
  const typeOf = (it: Entry): string => typeOfEntry(catalog, root, it);
  const input = fieldOf(fieldOf(root, "schema"), "input") ?? fieldOf(root, "input-schema");
  if (input)
    return input.kind === "nil" ? [] : addKey(input, entry.key, typeOf(entry), entry.optional);
  const entries = [...workflow.input.entries, entry];
  const schema: Literal = isEdn(root)
    ? { code: typeOf({ ...entry, schema: { ...EMPTY_MAP, entries } }) }
    : { entries: entries.map((it) => [writeKey(it.key, it.optional), { code: typeOf(it) }]) };
  if (fieldOf(root, "schema")) return addEntryUnder(root, ["schema"], ["input", schema]);
  const last = ["doc", "id"].find((name) => fieldOf(root, name));
  return addEntry(root, ["schema", { entries: [["input", schema]], isTall: true }], last);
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
