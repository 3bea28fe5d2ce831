// The maps of a workflow's data, at every depth. Schemas, values and paths that speak of the same map
// meet in one place, where a key must be spelt alike. A list is gone through, as if it were its item.
import { outputOf } from "../../analysis/flow/flow.js";
import type { Catalog } from "../../manifest/catalog.js";
import { keyIn, placeInPath } from "../../manifest/copies.js";
import { hasEach, inputOfStep, outputOfEach } from "../../manifest/each.js";
import { outputSchemasOf } from "../../manifest/outcomes.js";
import { isRoot, partsOf, type Expression, type Predicate } from "../../manifest/predicate.js";
import { gapsIn, sourceOfResult } from "../../manifest/scenario-data.js";
import type { Cell, Mention, Step, Workflow } from "../../manifest/workflow.js";
import { workflowsFrom } from "../../project/cells.js";
import { MEMBERS } from "../../schema/from.js";
import { childrenOf, entryOf } from "../../schema/parts.js";
import { mapsAt } from "../../schema/rest.js";
import type { Entry, Origin, Schema } from "../../schema/schema.js";
import { entriesOf, fieldOf, itemsOf, type Form } from "../../syntax/form.js";
import { formsAround } from "../edits/forms.js";
import { hasKey, type KeyUse } from "../keys.js";
import { graphsIn } from "../steps.js";

/** One map of the data. */
export interface KeyPlace {
  /** The id of the workflow, the fragment or the contract. */
  readonly owner: string;
  readonly path: readonly string[];
  /** Every key that is written for it. */
  readonly uses: readonly KeyUse[];
  /** The keys that its schemas declare. One that has an origin is written in the project's code. */
  readonly declared: readonly Declared[];
}

interface Declared extends Omit<Typed, "schema"> {
  readonly entry: Entry;
}

interface Typed {
  readonly schema: Schema;
  readonly cell?: Cell;
  readonly origin?: Origin;
}

interface Path {
  readonly keys: readonly Mention[];
  readonly role: "rule" | "path";
}

/** All that is said of one value. */
interface Said {
  readonly schemas: readonly Typed[];
  readonly values: readonly Form[];
  readonly paths: readonly Path[];
}

/** `inputsOf` gives the data that files hold for a workflow. */
export function keyPlacesIn(
  catalog: Catalog,
  inputsOf: (workflow: Workflow) => Form[] = () => [],
): KeyPlace[] {
  return [
    ...graphsIn(catalog).flatMap((workflow) => {
      const within = workflowsFrom(workflow).map((it) => saidInWorkflow(catalog, it));
      const shown = [saidInScenarios(catalog, workflow), { values: inputsOf(workflow) }];
      return placesOf(workflow.id, together([...within, ...shown]));
    }),
    ...catalog.contracts().flatMap((cell) => placesOf(cell.id, saidInCell(cell))),
  ];
}

function together(parts: readonly Partial<Said>[]): Said {
  return {
    schemas: parts.flatMap(({ schemas = [] }) => schemas),
    values: parts.flatMap(({ values = [] }) => values),
    paths: parts.flatMap(({ paths = [] }) => paths),
  };
}

function typed(schemas: readonly (Schema | undefined)[], cell?: Cell): Typed[] {
  return schemas.flatMap((schema) => (schema ? { schema, cell } : []));
}

function saidInWorkflow(catalog: Catalog, workflow: Workflow): Said {
  const { input, output, outcomes, triggers = [], steps } = workflow;
  const bodies = triggers.map((it) => (it.type === "webhook" ? it.body : undefined));
  const given = triggers.flatMap(({ input: [first] }) => {
    return (first && formsAround(catalog, first.span)[1]) ?? [];
  });
  return together([
    { schemas: typed([input, ...(outcomes?.values() ?? [output]), ...bodies]), values: given },
    ...[...steps.values()].map(saidInStep),
  ]);
}

function saidInStep(step: Step): Said {
  const { input, output, byLabel } = step.transforms ?? {};
  const transforms = [input, output, ...(byLabel?.values() ?? [])];
  return together([
    step.kind === "cell" ? saidInCell(step.cell) : {},
    { schemas: typed(hasEach(step) ? [inputOfStep(step), outputOfEach(step, outputOf)] : []) },
    { schemas: typed(transforms.flatMap((it) => [it?.input, it?.output])) },
    { paths: step.dispatches.flatMap(({ predicate }) => pathsIn(predicate)) },
  ]);
}

function saidInCell(cell: Cell): Said {
  const { input, resume, examples, given, ensures, prompt } = cell;
  return {
    schemas: typed([input, ...outputSchemasOf(cell), resume], cell),
    values: examples.flatMap(({ span, expanded }) => {
      const parts = ["input", "output"] as const;
      return parts.flatMap((part) => expanded?.[part] ?? fieldOf(span as Form, part) ?? []);
    }),
    paths: [...[...given, ...ensures].flatMap(pathsIn), ...(prompt?.variables ?? []).map(dotted)],
  };
}

function saidInScenarios(catalog: Catalog, workflow: Workflow): Said {
  const scenarios = catalog.workflows().flatMap(({ scenarios = [] }) => scenarios);
  return together(
    scenarios.flatMap(({ runs }) => {
      const workflows = runs.map((run) => catalog.workflowNamed(run.workflow.name));
      const has = (run: number, key: string): boolean => {
        const its = workflows[run];
        return its !== undefined && hasKey(its, key);
      };
      return runs.map(({ input, output }, at) => {
        const values = [input ?? [], output ?? []].flat();
        const paths = values
          .flatMap((data) => gapsIn(data))
          .flatMap(({ path, span }) => {
            const { run, keys } = sourceOfResult(path, runs.slice(0, at), has);
            const all = path.map((name, part) => ({ name, span: placeInPath(span, part) }));
            return workflows[run] === workflow ? dotted(all.slice(-keys.length)) : [];
          });
        return { values: workflows[at] === workflow ? values : [], paths };
      });
    }),
  );
}

function dotted(keys: readonly Mention[]): Path {
  return { role: "path", keys: keys.filter(({ name }) => !/^\d+$/.test(name)) };
}

/** The look-ups of a rule or a dispatch, each from the top of the data. */
function pathsIn({ body }: Predicate): Path[] {
  const paths: Path[] = [];
  type Keys = Mention[] | undefined;
  function lookUp(from: Keys, key: Expression | undefined): Keys {
    if (key?.kind !== "literal" || !key.span) return from;
    const { value, span } = key;
    if (!from || (value.kind !== "keyword" && value.kind !== "string")) return from;
    const keys = [...from, { name: value.value, span }];
    paths.push({ role: "rule", keys });
    return keys;
  }
  function visit(part: Expression, items: ReadonlyMap<number, Keys>): Keys {
    if (isRoot(part)) return [];
    if (part.kind === "variable") return items.get(part.slot);
    if (part.kind === "loop") {
      const list = visit(part.list, items);
      const result = visit(part.body, new Map(items).set(part.item.slot, list));
      return part.operator === "map" ? result : list;
    }
    const inner = partsOf(part).map((it) => visit(it, items));
    if (part.kind === "get")
      return lookUp(inner[0], { kind: "literal", value: part.key, span: part.span });
    if (part.kind !== "call") return undefined;
    if (part.operator === "contains?") lookUp(inner[0], part.args[1]);
    return part.operator === "if" ? (inner[1] ?? inner[2]) : inner[0];
  }
  visit(body, new Map());
  return paths;
}

function placesOf(owner: string, top: Said): KeyPlace[] {
  const places: KeyPlace[] = [];
  const ids = new Map<Schema, number>();
  const idOf = ({ schema }: Typed): number => {
    return ids.get(schema) ?? ids.set(schema, ids.size).size - 1;
  };
  const met = new Set<string>();

  function visit(said: Said, path: readonly string[]): void {
    const { declared, others } = keysOf(said.schemas, top.schemas);
    const pairs = said.values.flatMap(mapsIn).flatMap(entriesOf);
    const paths = said.paths.filter(({ keys }) => keys.length > 0);
    if (declared.length + others.length === 0) return;
    // A schema that contains itself would lead on for ever.
    const identity = [...new Set(said.schemas.map(idOf))].sort().join();
    if (pairs.length + paths.length === 0 && met.has(identity)) return;
    met.add(identity);

    const uses: KeyUse[] = [];
    const below = new Map<string, Partial<Said>[]>();
    const add = (key: string, part: Partial<Said>): void => {
      below.set(key, below.get(key) ?? []);
      below.get(key)?.push(part);
    };
    for (const { entry, cell, origin } of declared) {
      const { key, span, schema } = entry;
      if (span) uses.push({ key, span, role: "reads" });
      add(key, { schemas: [{ schema, cell, origin }] });
    }
    for (const { key, value } of pairs) {
      uses.push({ key: keyIn(key) ?? "", span: key, role: "example" });
      add(keyIn(key) ?? "", { values: [value] });
    }
    for (const { keys, role } of paths) {
      const [{ name, span }, ...further] = keys as [Mention, ...Mention[]];
      uses.push({ key: name, span, role });
      add(name, { paths: [{ keys: further, role }] });
    }
    if (declared.length > 0) places.push({ owner, path, uses, declared });
    for (const [key, parts] of below)
      visit(together([...parts, { schemas: others }]), [...path, key]);
  }

  visit(top, []);
  return places;
}

function mapsIn(value: Form): Form[] {
  return itemsOf(value)?.flatMap(mapsIn) ?? [value];
}

/** The keys that these schemas declare, and the schemas of the values under any key, as in a record. */
function keysOf(
  schemas: readonly Typed[],
  tops: readonly Typed[],
): { declared: Declared[]; others: Typed[] } {
  const declared: Declared[] = [];
  const others: Typed[] = [];
  const reached = new Map(schemas.map((it) => [it.schema, it]));
  const reach = (it: Typed): unknown => reached.has(it.schema) || reached.set(it.schema, it);
  for (const { schema, cell, origin } of reached.values()) {
    if (schema.kind === "ref") {
      reach({ schema: schema.resolve(), cell, origin: schema.origin ?? origin });
    } else if (schema.kind === "map-of") others.push({ schema: schema.value, cell, origin });
    else if (schema.kind !== "map") {
      for (const inner of childrenOf(schema)) reach({ schema: inner, cell, origin });
    } else {
      for (const entry of schema.entries) {
        const from = entry.span ? undefined : (MEMBERS.get(entry.schema)?.origin ?? origin);
        declared.push({ entry, cell, origin: from });
      }
      // It carries on the keys of another map, which it does not declare itself.
      const carried = tops.flatMap((top) =>
        schema.restOf ? mapsAt(top.schema, schema.restOf) : [],
      );
      for (const entry of carried.flatMap(({ entries }) => entries))
        if (!entryOf(schema, entry.key)) declared.push({ entry });
    }
  }
  return { declared, others };
}
