// The names of outcomes: a cell's transitions, the labels of edges, and the exits of workflows and fragments.
import type { Catalog } from "../../manifest/catalog.js";
import { exitNamedBy, targetsOf } from "../../manifest/exits.js";
import {
  DEFAULT_LABEL,
  FAILURE_LABEL,
  hasFailureLabel,
  isTimeoutLabel,
  routingOf,
  SUCCESS_LABELS,
  TIMEOUT_LABEL,
} from "../../manifest/outcomes.js";
import { everyPartOf, TRANSITION, type Predicate } from "../../manifest/predicate.js";
import { transitionTableOf } from "../../manifest/read-contract.js";
import { EXIT_PREFIX } from "../../manifest/read-fragments.js";
import type { Cell, Mention, Step, Workflow } from "../../manifest/workflow.js";
import type { Project } from "../../project/project.js";
import { entriesOf, fieldOf, itemsOf, nameOf, textOf, wordIn } from "../../syntax/form.js";
import type { Form } from "../../syntax/form.js";
import type { Span } from "../../syntax/source.js";
import type { Cursor } from "../cursor.js";
import { CannotEdit, formsAround, replace, replaceName } from "../edits/forms.js";
import { identityOf } from "../places.js";
import { nameSlotsIn } from "../slots.js";
import { documentsOf, fragmentOf, graphsIn } from "../steps.js";
import { groupsTiedTo } from "../ties.js";
import { itemOutcomesIn } from "./item-outcomes.js";
import type { Renaming } from "./plan.js";

export interface LabelUse extends Mention {
  /** Those whose outcome it is: a step, a cell, a workflow or a fragment. */
  readonly owners: readonly unknown[];
  /** True where the span is the bare name, as in `end/paid` or in a rule. */
  readonly isWord?: boolean;
  /** True where the runtime gives the name its meaning. */
  readonly isFixed?: boolean;
}

export function labelAt({ project, file, offset }: Cursor): LabelUse | undefined {
  return labelsIn(project).find(({ span }) => {
    return span.source.file === file && span.start <= offset && offset <= span.end;
  });
}

/** Every use that must keep the same name as this one. */
export function labelsLike(project: Project, { name, span }: LabelUse): LabelUse[] {
  const uses = labelsIn(project)
    .filter((use) => use.name === name)
    .map((use) => ({ ...use, ties: [identityOf(use.span), ...use.owners] }));
  return groupsTiedTo([identityOf(span)], uses);
}

export function refuseFixed(project: Project, label: LabelUse): void {
  if (labelsLike(project, label).some(({ isFixed }) => isFixed))
    throw new CannotEdit(`A run looks for the label "${label.name}", so that name must stay.`);
}

export function renameLabel(project: Project, label: LabelUse, name: string): Renaming {
  const uses = labelsLike(project, label);
  const owners = new Set(uses.flatMap((use) => use.owners));
  if (labelsIn(project).some((it) => it.name === name && it.owners.some((one) => owners.has(one))))
    throw new CannotEdit(`Another outcome there is already named "${name}".`);
  const steps = graphsIn(project.catalog).flatMap(({ steps }) => [...steps.values()]);
  if (name === DEFAULT_LABEL || steps.some((step) => owners.has(step) && isFixed(step, name)))
    throw new CannotEdit(`The label "${name}" has a meaning of its own. Choose another name.`);
  return respellLabel(project, label, name);
}

/** Gives a label a name that an edge may already have for it. */
export function respellLabel(project: Project, label: LabelUse, name: string): Renaming {
  const uses = labelsLike(project, label);
  const edits = uses.map(({ span, isWord }) => (isWord ? replace : replaceName)(span, name));
  return { kind: "label", old: label.name, name, edits, leftovers: [] };
}

export function labelsIn(project: Project): LabelUse[] {
  const { catalog } = project;
  return [
    ...graphsIn(catalog).flatMap((workflow) => [
      ...[...workflow.steps.values()].flatMap((step) => labelsOfStep(catalog, workflow, step)),
      ...exitsOf(catalog, workflow),
    ]),
    ...catalog.contracts().flatMap((cell) => labelsOfCell(catalog, cell)),
    ...exitsOfFragments(project),
    ...itemOutcomesIn(catalog).map(({ name, span, step }) => {
      return { name, span, isWord: true, owners: ownersOfOutcome(catalog, step, name) };
    }),
  ];
}

const cellOwner = ({ id }: Cell): string => `cell ${id}`;
const workflowOwner = ({ id }: Workflow): string => `workflow ${id}`;

function mentionOf(form: Form | undefined): Mention[] {
  const name = nameOf(form);
  return form && name !== undefined ? [{ name, span: form }] : [];
}

function labelsOfCell(catalog: Catalog, cell: Cell): LabelUse[] {
  const tables = catalog.definitionsOf(cell.id).flatMap(({ form }) => {
    return entriesOf(transitionTableOf(fieldOf(fieldOf(form, "schema"), "output")));
  });
  return [
    ...cell.transitions,
    ...tables.flatMap(({ key }) => mentionOf(key)),
    ...cell.examples.flatMap(({ span }) => mentionOf(fieldOf(span as Form, "transition"))),
    ...cell.ensures.flatMap(labelsInRule),
  ].map((use) => ({ ...use, owners: [cellOwner(cell)] }));
}

/** What a rule compares `transition` with: one label, or a list of them. */
function labelsInRule({ body }: Predicate): Omit<LabelUse, "owners">[] {
  return everyPartOf(body)
    .flatMap((part) => (part.kind === "call" && part.args.includes(TRANSITION) ? part.args : []))
    .flatMap((it) => (it.kind === "literal" ? (it.span ?? []) : []))
    .flatMap((span) =>
      [...textOf(span).matchAll(/(?<=["':])[^\s"':,\\()[\]{}]+/g)].map(({ 0: name, index }) => {
        const start = span.start + index;
        return {
          name,
          span: { source: span.source, start, end: start + name.length },
          isWord: true,
        };
      }),
    );
}

function labelsOfStep(catalog: Catalog, workflow: Workflow, step: Step): LabelUse[] {
  const own = step.kind === "cell" ? labelsOfCell(catalog, step.cell) : [];
  const transformed = [...(step.transforms?.byLabel ?? [])].flatMap(([label, { fn }]) => {
    const pairs = formsAround(catalog, fn.span).flatMap(entriesOf);
    return mentionOf(pairs.find(({ key }) => nameOf(key) === label)?.key);
  });
  const ofStep = (label: Mention, more: unknown[] = []): LabelUse => ({
    ...label,
    owners: [step, ...ownersOfOutcome(catalog, step, label.name), ...more],
    isFixed: isFixed(step, label.name),
  });
  const onEdges = step.edges.flatMap(({ label, target }) => {
    if (!label) return [];
    // A plain `end` takes the exit that its label names.
    const takesExit = target.name === "end" && workflow.outcomes?.has(label.name);
    const use = ofStep(label, takesExit ? [workflowOwner(workflow)] : []);
    return step.kind === "join" ? ofMembers(catalog, workflow, step, use) : use;
  });
  const others = [...step.dispatches.map(({ label }) => label), ...transformed];
  return [...own, ...onEdges, ...others.map((label) => ofStep(label))];
}

/** The step's cell or workflow, where that knows of the outcome. */
function ownersOfOutcome(catalog: Catalog, step: Step, name: string): string[] {
  if (step.kind === "workflow")
    return step.workflow.outcomes?.has(name) ? [workflowOwner(step.workflow)] : [];
  if (step.kind !== "cell") return [];
  const { by, outcomes } = routingOf(step);
  const isChosen = by !== "dispatch" && outcomes.some(({ label }) => label === name);
  const isKnown = isChosen || labelsOfCell(catalog, step.cell).some((it) => it.name === name);
  return isKnown ? [cellOwner(step.cell)] : [];
}

/** A join's edge may name an outcome of its members, as `pay/declined` or as `declined`. */
function ofMembers(
  catalog: Catalog,
  { steps }: Workflow,
  { members }: Step & { kind: "join" },
  use: LabelUse,
): LabelUse {
  const named = members.find(({ name }) => use.name.startsWith(`${name}/`));
  const name = named ? use.name.slice(named.name.length + 1) : use.name;
  const owners = (named ? [named] : members)
    .flatMap((member) => steps.get(member.name) ?? [])
    .flatMap((member) => {
      const isDispatched = member.dispatches.some(({ label }) => label.name === name);
      return [...(isDispatched ? [member] : []), ...ownersOfOutcome(catalog, member, name)];
    });
  if (named) return { name, span: wordIn(use.span, name), isWord: true, owners };
  return use.isFixed ? use : { ...use, owners: [...use.owners, ...owners] };
}

function isFixed(step: Step, label: string): boolean {
  const kind = step.each ? "each" : step.kind;
  if (step.kind === "workflow" && !step.each && step.workflow.outcomes?.has(label)) return false;
  return (
    label === DEFAULT_LABEL ||
    isTimeoutLabel(step, label) ||
    (kind === "join" && label === TIMEOUT_LABEL) ||
    (label === FAILURE_LABEL && hasFailureLabel(step)) ||
    (kind !== "cell" && kind !== "unresolved" && label === SUCCESS_LABELS[kind])
  );
}

function exitsOf(catalog: Catalog, workflow: Workflow): LabelUse[] {
  const declared = [...(workflow.outcomeSpans ?? [])].map(([name, span]) => ({ name, span }));
  const taken = [...workflow.steps.values()].flatMap(targetsOf).flatMap((target) => {
    const name = exitNamedBy(target.name, workflow);
    return name === undefined ? [] : { name, span: wordIn(target.span, name), isWord: true };
  });
  const expected = (workflow.scenarios ?? [])
    .flatMap(({ runs }) => runs)
    .flatMap(({ exit, workflow: named }) => {
      const run = catalog.workflowNamed(named.name);
      return exit && run ? { ...exit, owners: [workflowOwner(run)] } : [];
    });
  const owners = [workflowOwner(workflow)];
  return [...[...declared, ...taken].map((use) => ({ ...use, owners })), ...expected];
}

function exitsOfFragments(project: Project): LabelUse[] {
  return documentsOf(project).flatMap((document) => {
    const { root, kind } = document;
    const uses = entriesOf(fieldOf(root, "fragments")).map(({ value }) => value);
    const own = [
      kind === "fragments" ? root : undefined,
      ...uses.map((it) => fieldOf(it, "fragment")),
    ];
    const listed = own.flatMap((fragment) => {
      const exits = (itemsOf(fieldOf(fragment, "exits")) ?? []).flatMap(mentionOf);
      return exits.map((exit) => ({ ...exit, owners: [fragment] }));
    });
    const wired = uses.flatMap((use) => {
      const exits = entriesOf(fieldOf(use, "exits")).flatMap(({ key }) => mentionOf(key));
      return exits.map((exit) => ({ ...exit, owners: [fragmentOf(project, use) ?? use] }));
    });
    const taken = nameSlotsIn(document).flatMap(({ role, name: target, form, graph }) => {
      if (role !== "target" || !target.startsWith(EXIT_PREFIX)) return [];
      const name = target.slice(EXIT_PREFIX.length);
      return { name, span: wordIn(form, name), isWord: true, owners: [graph] };
    });
    return [...listed, ...wired, ...taken];
  });
}

/** The edges of joins that name an outcome of this step, as in `pay/declined`: the step's name there. */
export function stepInLabels(workflows: readonly Workflow[], name: string): Span[] {
  return workflows
    .flatMap(({ steps }) => [...steps.values()])
    .filter((step) => step.kind === "join" && step.members.some((it) => it.name === name))
    .flatMap(({ edges }) => edges.flatMap(({ label }) => label ?? []))
    .filter((label) => label.name.startsWith(`${name}/`))
    .map((label) => {
      const { source, start } = wordIn(label.span, label.name);
      return { source, start, end: start + name.length };
    });
}
