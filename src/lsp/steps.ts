/** Which step a name stands for. A fragment and its hosts see each other's steps. */
import type { Catalog } from "../manifest/catalog.js";
import type { Document } from "../manifest/document.js";
import type { Step, Workflow } from "../manifest/workflow.js";
import type { Project } from "../project/project.js";
import { entriesOf, fieldOf, type Form, nameOf } from "../syntax/form.js";
import type { Span } from "../syntax/source.js";
import { posix } from "node:path";
import { workflowsUsing } from "./edits/steps.js";
import { type NameSlot, nameSlotsIn } from "./slots.js";

export interface PlacedStep {
  readonly workflow: Workflow;
  readonly step: Step;
}

/** Every manifest of the project, and this file, which may lie outside its folders. */
export function documentsOf({ catalog }: Project, ...files: string[]): Document[] {
  const all = new Set([...files, ...catalog.manifests()]);
  return [...all].flatMap((file) => catalog.documentIn(file) ?? []).filter(({ kind }) => kind);
}

/** Every workflow, and every fragment as it is read on its own. */
export function graphsIn(catalog: Catalog): Workflow[] {
  return catalog
    .manifests()
    .flatMap((it) => catalog.workflowIn(it) ?? catalog.fragmentIn(it) ?? []);
}

export function fragmentAt({ catalog, folders }: Project, ref: string): Document | undefined {
  const file = posix.join(posix.dirname(folders.workflows), ref);
  return catalog.manifests().includes(file) || !/^\.\.|\\|\0/.test(file)
    ? catalog.documentIn(file)
    : undefined;
}

/** The fragment that an entry of a host's `fragments` brings in. */
export function fragmentOf(project: Project, use: Form | undefined): Form | undefined {
  const ref = nameOf(fieldOf(use, "ref"));
  return fieldOf(use, "fragment") ?? (ref ? fragmentAt(project, ref)?.root : undefined);
}

/** A graph, then its fragments, its hosts and their other fragments. */
function graphsAround(project: Project, graph: Form): Form[] {
  const families = documentsOf(project, graph.source.file).map(({ root }) => {
    const uses = entriesOf(fieldOf(root, "fragments"));
    return [root, ...uses.map(({ value }) => fragmentOf(project, value))];
  });
  const relatives = families.filter((family) => family.includes(graph)).flat();
  return [...new Set([graph, ...relatives])].filter((it) => it !== undefined);
}

function slotsOfGraph(catalog: Catalog, graph: Form): NameSlot[] {
  return nameSlotsIn(catalog.documentIn(graph.source.file)).filter((slot) => slot.graph === graph);
}

export function namesStep({ role }: NameSlot): boolean {
  return role === "declaration" || role === "step" || role === "target";
}

/** Where the step with this name is made. A fragment may mean another step in each of its hosts. */
export function declarationsOf(project: Project, graph: Form, name: string): NameSlot[] {
  const declaredIn = (it: Form): NameSlot[] =>
    slotsOfGraph(project.catalog, it).filter((slot) => {
      return slot.role === "declaration" && slot.name === name;
    });
  const own = declaredIn(graph);
  return own.length > 0 ? own : graphsAround(project, graph).flatMap(declaredIn);
}

/** Every place that names the step, its declaration too. */
export function slotsOfStep(project: Project, { graph, name }: NameSlot): NameSlot[] {
  const declarations = new Set(graph && declarationsOf(project, graph, name));
  const means = (it: Form): NameSlot[] => declarationsOf(project, it, name);
  const graphs = new Set<Form>();
  // Through a shared fragment, the steps of two hosts must keep one name.
  for (const declaration of declarations) {
    for (const other of declaration.graph ? graphsAround(project, declaration.graph) : []) {
      const slots = slotsOfGraph(project.catalog, other);
      if (graphs.has(other) || !slots.some((it) => namesStep(it) && it.name === name)) continue;
      if (!means(other).includes(declaration)) continue;
      graphs.add(other);
      for (const meant of means(other)) declarations.add(meant);
    }
  }
  return [...graphs]
    .flatMap((it) => slotsOfGraph(project.catalog, it))
    .filter((slot) => namesStep(slot) && slot.name === name);
}

/** The step that a declaration makes, in each workflow that has it. */
export function stepsMadeBy({ catalog }: Project, { form, name }: NameSlot): PlacedStep[] {
  const isHere = ({ source, start }: Span): boolean =>
    source.file === form.source.file && start === form.start;
  return workflowsUsing(catalog, form.source.file).flatMap((workflow) => {
    // An `as` has a step's name, and a fragment's entry has its place.
    const step =
      [...workflow.steps.values()].find(({ span }) => isHere(span)) ??
      (workflow.span.source.file === form.source.file ? workflow.steps.get(name) : undefined);
    return step ? { workflow, step } : [];
  });
}
