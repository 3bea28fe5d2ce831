// A key's new name in the manifests and the input files, at whatever depth the key lies.
import { join } from "node:path";
import type { Catalog } from "../../manifest/catalog.js";
import type { Step, Workflow } from "../../manifest/workflow.js";
import { referenceOf } from "../../schema/from.js";
import { entriesOf, fieldOf, itemsOf, nameOf, wordIn } from "../../syntax/form.js";
import type { Span } from "../../syntax/source.js";
import { tiedByCopies } from "../copied-keys.js";
import type { Cursor, OpenFile } from "../cursor.js";
import { CannotEdit, formsAround, replace, replaceName, setValue } from "../edits/forms.js";
import type { Edit } from "../edits/forms.js";
import { replaceKey } from "../edits/keys.js";
import { groupsOfName, tiesOf, usesIn, type Group, type KeyUse } from "../keys.js";
import { selectionsOfKey } from "../named-schemas.js";
import { distinct, identityOf } from "../places.js";
import { groupsTiedTo } from "../ties.js";
import { inputFilesWith, isAmongInputs } from "./input-files.js";
import { keyPlacesIn, type KeyPlace } from "./key-places.js";
import { mentionsIn, type Leftover } from "./leftovers.js";
import type { Renaming } from "./plan.js";

/** A key inside another, or one of a type that is taken from the project's code. */
export function innerKeyAt({ project, file, offset }: Cursor): KeyUse | undefined {
  return keyPlacesIn(project.catalog)
    .flatMap(({ uses, declared }) => uses.map((use) => ({ use, declared })))
    .find(({ use: { key, span }, declared }) => {
      const isHere = span.source.file === file && span.start <= offset && offset <= span.end;
      return isHere && declared.some(({ entry }) => entry.key === key);
    })?.use;
}

interface Reach {
  readonly uses: readonly KeyUse[];
  readonly places: readonly KeyPlace[];
  /** In files of data. One that is not sure may belong to another workflow, or another program. */
  readonly inputs: readonly { readonly span: Span; readonly isSure: boolean }[];
}

/** All that must keep the same name as this key. */
export function reachOfKey(file: OpenFile, use: KeyUse): Reach {
  const { catalog } = file.project;
  const { key } = use;
  const inputsOf = inputFilesWith(file, key);
  const inputFiles = new Set(catalog.workflows().flatMap((it) => inputsOf(it).map(sourceOf)));
  const inner = keyPlacesIn(catalog, inputsOf).flatMap((place) => {
    const declared = place.declared.filter(({ entry }) => entry.key === key);
    if (declared.length === 0) return [];
    const named = place.uses.filter((it) => it.key === key);
    const uses = named.filter(({ span }) => !inputFiles.has(span.source));
    const ties = [
      ...uses.flatMap(tiesOf),
      ...declared.flatMap(({ cell }) =>
        cell ? [`cell ${cell.id}`, ...place.path].join("\0") : [],
      ),
      ...declared.flatMap(({ origin, entry }) => (origin ? entry : [])),
    ];
    const inputs = named.flatMap(({ span }) => (inputFiles.has(span.source) ? span : []));
    return { place, uses, ties, inputs };
  });
  const joined = groupsTiedTo<Group>(tiesOf(use), [...inner, ...groupsOfName(catalog, use)]);
  const reached = inner.filter((group) => joined.includes(group));
  const others = new Set(inner.flatMap((it) => (reached.includes(it) ? [] : it.inputs)));
  return {
    uses: joined.flatMap(({ uses }) => uses),
    places: reached.map(({ place }) => place),
    inputs: distinct(reached.flatMap(({ inputs }) => inputs)).map((span) => {
      return { span, isSure: isAmongInputs(span.source.file) && !others.has(span) };
    }),
  };
}

const sourceOf = ({ source }: Span): Span["source"] => source;

export function renameKey(file: OpenFile, use: KeyUse, name: string): Renaming {
  const reach = reachOfKey(file, use);
  const { uses, places } = reach;
  const workflows = [...new Set(uses.flatMap((it) => it.workflow ?? []))];
  const taken =
    workflows.find((it) => usesIn(it).some(({ key }) => key === name))?.id ??
    places.find(({ declared }) => declared.some(({ entry }) => entry.key === name))?.owner;
  if (taken !== undefined) throw new CannotEdit(`${taken} already has a key named "${name}".`);
  workflows.forEach(refuseUnread);
  return renamingOf(file, reach, use.key, name);
}

/** Gives a key the name that others in its workflows already have for it. */
export function respellKey(file: OpenFile, use: KeyUse, name: string): Renaming {
  return renamingOf(file, reachOfKey(file, use), use.key, name);
}

function renamingOf(
  file: OpenFile,
  { uses, places, inputs }: Reach,
  old: string,
  name: string,
): Renaming {
  const unsure = inputs.filter(({ isSure }) => !isSure);
  return {
    kind: "key",
    old,
    name,
    edits: [
      ...editsOfUses(file, uses, name),
      ...inputs.flatMap(({ span, isSure }) => (isSure ? replaceName(span, name) : [])),
    ],
    leftovers: [
      ...unsure.map(({ span }) => ({
        span,
        why: "This file may hold a run's input, or other data.",
      })),
      ...leftInTypes(file, places, old),
      ...leftInFunctions(file, uses, old),
    ],
  };
}

/** Renames a key for one cell alone, so that it meets the name that the other cells have. */
export function renameKeyOfStep(
  file: OpenFile,
  { workflow, step }: { workflow: Workflow; step: Step },
  old: string,
  name: string,
): Renaming {
  const uses = usesIn(workflow).filter((use) => use.step === step && use.key === old);
  const leftovers = leftInFunctions(file, uses, old);
  return { kind: "key", old, name, edits: editsOfUses(file, uses, name), leftovers };
}

/** Its keys are unknown, so one of them would be left behind. */
function refuseUnread({ id, steps }: Workflow): void {
  const unread = [...steps.values()].find(({ kind }) => kind === "unresolved");
  if (unread) throw new CannotEdit(`"${unread.name}" in ${id} cannot be read. Correct it first.`);
}

function editsOfUses({ project }: OpenFile, uses: readonly KeyUse[], name: string): Edit[] {
  const { catalog } = project;
  const old = uses[0]?.key ?? name;
  const places = uses.map(({ span }) => span);
  const own = new Set(places.map(identityOf));
  const inPath = (span: Span): Edit => {
    if (!name.includes(".")) return replace(wordIn(span, old), name);
    const where = span.source.file;
    throw new CannotEdit(`${where} has ${old} in a path, where a dot would begin a new part.`);
  };
  const selections = selectionsOfKey(project, old, places).filter((it) => !own.has(identityOf(it)));
  return [
    ...uses.flatMap(({ span, role }) =>
      role === "path"
        ? (spelledOut(catalog, span, name) ?? inPath(span))
        : replaceKey(catalog, span, old, name),
    ),
    ...tiedByCopies(project, places).map(inPath),
    ...selections.map((span) => replace(span, name)),
    ...places
      .flatMap((span) => tagsOfUnions(catalog, span, old))
      .map((it) => replaceName(it, name)),
  ];
}

/** The argument `{ slug }` keeps its property, and gains the key's new name as its value. */
function spelledOut(catalog: Catalog, span: Span, name: string): Edit | undefined {
  const [form, map] = formsAround(catalog, span);
  const pair = entriesOf(map).find(({ key }) => key === form);
  return pair && map?.kind === "map" ? setValue(map, pair, name) : undefined;
}

/** In `[:multi {:dispatch :type} [:card [:map [:type …]]]]`, the first `:type`. */
function tagsOfUnions(catalog: Catalog, span: Span, key: string): Span[] {
  return formsAround(catalog, span)
    .slice(3, 5)
    .flatMap((form) => {
      const [head, properties] = itemsOf(form) ?? [];
      const tag = nameOf(head) === "multi" ? fieldOf(properties, "dispatch") : undefined;
      return tag && nameOf(tag) === key ? tag : [];
    });
}

function leftInTypes(file: OpenFile, places: readonly KeyPlace[], key: string): Leftover[] {
  const origins = places
    .flatMap(({ declared }) => declared)
    .flatMap(({ entry, origin }) => (origin && entry.key === key ? origin : []));
  return [...new Set(origins)].flatMap((origin) => {
    const why = `A schema is taken from ${referenceOf(origin)}. Rename it in that type, then run "mycelium types".`;
    const text = file.open.textOf(join(file.project.root, origin.file)) ?? "";
    const from = text.search(new RegExp(`(type|interface|class|const) ${origin.name}\\b`));
    const all = mentionsIn(file.open, origin.file, key);
    const whole = { source: { file: origin.file, text }, start: 0, end: 0 };
    return { span: all.find(({ start }) => start > from) ?? all[0] ?? whole, why };
  });
}

/** A transform has a schema, and no generated type that would lead to its code. */
function leftInFunctions(file: OpenFile, uses: readonly KeyUse[], key: string): Leftover[] {
  const transforms = uses.flatMap(({ step, entry }) => {
    const { input, output, byLabel } = step?.transforms ?? {};
    const all = [input ?? [], output ?? [], ...(byLabel?.values() ?? [])].flat();
    return all.filter((it) => [...it.input.entries, ...it.output.entries].some((e) => e === entry));
  });
  return [...new Set(transforms)].flatMap(({ fn }) => {
    const why = `The application's function ${fn.name} reads or writes this key.`;
    const mentions = mentionsIn(file.open, file.project.settings.paths.resources, key);
    return (mentions.length > 0 ? mentions : [fn.span]).map((span) => ({ span, why }));
  });
}
