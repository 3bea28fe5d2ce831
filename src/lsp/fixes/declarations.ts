/** The other end of a slip: where the project declares the name that a finding suggests. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { START } from "../../manifest/workflow.js";
import type { Entry } from "../../schema/schema.js";
import { entriesOf, fieldOf, nameOf } from "../../syntax/form.js";
import type { Span } from "../../syntax/source.js";
import { printKey } from "../../syntax/words.js";
import { replaceName } from "../edits/forms.js";
import { namedSchemaAround } from "../edits/entries.js";
import { isPlainName } from "../edits/literal.js";
import { slotsOfId } from "../ids.js";
import { definitionsOfSchema, renameSchema, schemaNameAt } from "../named-schemas.js";
import { distinct } from "../places.js";
import { renameStep } from "../rename.js";
import { keyPlacesIn } from "../rename/key-places.js";
import { respellKey } from "../rename/keys.js";
import { labelsIn, labelsLike, respellLabel } from "../rename/labels.js";
import { nameSlotsIn } from "../slots.js";
import { declarationsOf, documentsOf, namesStep } from "../steps.js";
import { ownerOf } from "./ends.js";
import type { Change, FixContext } from "./fix.js";

/** Two near names that should be one. */
export interface Slip {
  /** As the finding's place has it. */
  readonly used: string;
  readonly declared: string;
}

export interface Declaration {
  /** As in `in :pay`. */
  readonly where: string;
  /** Gives it, and all that agrees with it, the name that is used. */
  readonly rename: () => Change;
}

type Finder = (context: FixContext, slip: Slip) => Declaration | undefined;

const FINDERS: readonly Finder[] = [
  ofNearKey,
  ofLabel,
  ofName,
  ofSchema,
  ofSample,
  ofKey,
  ofResource,
];
const DECLARED = "where it is declared";

/** Undefined for a word of Mycelium's own, and for a name that no manifest declares. */
export function declarationOf(context: FixContext, slip: Slip): Declaration | undefined {
  if (!isPlainName(slip.used)) return undefined;
  for (const find of FINDERS) {
    const found = find(context, slip);
    if (found) return found;
  }
  return undefined;
}

function ofNearKey(context: FixContext, slip: Slip): Declaration | undefined {
  const near = context.fault?.near;
  return near && ofEntry(context, near.entry, slip, `in ${ownerOf(near.step)}`);
}

/** That of the map which the place speaks of; for a `Pick`, the only key of that name. */
function ofKey(context: FixContext, slip: Slip): Declaration | undefined {
  const { project, finding, span } = context;
  if (!NAMES_A_KEY.includes(finding.code)) return undefined;
  const places = keyPlacesIn(project.catalog);
  const here = places.filter(({ uses }) => uses.some((it) => overlaps(it.span, span)));
  const entries = (here.length > 0 ? here : places)
    .flatMap(({ declared }) => declared.map(({ entry }) => entry))
    .filter(({ key }) => key === slip.declared);
  const isOnly = distinct(entries.flatMap((it) => it.span ?? [])).length === 1;
  const entry = here.length > 0 || isOnly ? entries.find((it) => it.span) : undefined;
  return entry && ofEntry(context, entry, slip, DECLARED);
}

const NAMES_A_KEY = [
  "bad-copy",
  "bad-each",
  "bad-example",
  "bad-scenario",
  "bad-schema",
  "bad-trigger",
  "unknown-field",
  "unknown-variable",
];

function ofEntry(
  context: FixContext,
  { key, span }: Entry,
  { used }: Slip,
  where: string,
): Declaration | undefined {
  if (!span) return undefined;
  const named = namedSchemaAround(context.project.catalog, span);
  return {
    where: named === undefined ? where : `in the schema ${printKey(named)}`,
    rename: () => respellKey(context, { key, span, role: "makes" }, used),
  };
}

function ofLabel({ project, span, step }: FixContext, slip: Slip): Declaration | undefined {
  const labels = labelsIn(project);
  const use = labels.find((it) => overlaps(it.span, span));
  if (!use) return undefined;
  const owners = [
    ...use.owners,
    ...(step?.kind === "cell" ? [`cell ${step.cell.id}`] : []),
    ...(step?.kind === "workflow" ? [`workflow ${step.workflow.id}`] : []),
  ];
  const label = labels.find((it) => {
    return it.name === slip.declared && it.owners.some((owner) => owners.includes(owner));
  });
  if (!label || labelsLike(project, label).some(({ isFixed }) => isFixed)) return undefined;
  const used = slip.used.slice(-use.name.length);
  return { where: DECLARED, rename: () => respellLabel(project, label, used) };
}

/** Of a step, or an id. */
function ofName(context: FixContext, { used, declared }: Slip): Declaration | undefined {
  const { open, project, span } = context;
  const slots = nameSlotsIn(project.catalog.documentIn(span.source.file));
  const slot = slots.find(({ form }) => overlaps(form, span));
  if (slot?.graph && namesStep(slot) && declared !== START) {
    const [found] = declarationsOf(project, slot.graph, declared);
    return found && { where: DECLARED, rename: () => renameStep(project, found, used) };
  }
  if (slot?.role !== "id" && slot?.role !== "shared") return undefined;
  const rename = (): Change => {
    // Code that is there must move with its id, as Rename does it.
    const source = open.cells().get(declared)?.files.source;
    if (source !== undefined && existsSync(join(project.root, source))) return [];
    return slotsOfId(context, declared).map(({ form }) => replaceName(form, used));
  };
  return { where: DECLARED, rename };
}

function ofSchema({ project, span }: FixContext, slip: Slip): Declaration | undefined {
  const document = project.catalog.documentIn(span.source.file);
  const use = document && schemaNameAt(document, span.end - 1);
  const named = use && { ...use, name: slip.declared };
  if (!named || definitionsOfSchema(project, named).length === 0) return undefined;
  // The code is left alone: while a name is unknown, the types that it would follow are not whole.
  return { where: DECLARED, rename: () => renameSchema(project, named, slip.used) };
}

function ofSample({ project, finding }: FixContext, slip: Slip): Declaration | undefined {
  const { key } =
    (finding.code === "bad-copy" ? documentsOf(project) : [])
      .flatMap(({ root }) => entriesOf(fieldOf(root, "samples")))
      .find((it) => nameOf(it.key) === slip.declared) ?? {};
  return key && { where: DECLARED, rename: () => [replaceName(key, slip.used)] };
}

/** An example calls a resource, and the cell requires one that is spelt nearly so. */
function ofResource({ finding, step }: FixContext, slip: Slip): Declaration | undefined {
  const required = finding.code === "bad-call" && step?.kind === "cell" ? step.cell.requires : [];
  const found = required.find(({ name }) => name === slip.declared);
  return found && { where: "under :requires", rename: () => [replaceName(found.span, slip.used)] };
}

function overlaps(one: Span, other: Span): boolean {
  return one.source.file === other.source.file && one.start < other.end && other.start < one.end;
}
