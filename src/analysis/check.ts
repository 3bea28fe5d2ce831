import type { Catalog } from "../manifest/catalog.js";
import { readContractFile } from "../manifest/definitions.js";
import type { Document } from "../manifest/document.js";
import { HelperReader, helpersOf } from "../manifest/helpers.js";
import type { Cell, Workflow } from "../manifest/workflow.js";
import type { Problem } from "../syntax/problem.js";
import { locationOf, type Span } from "../syntax/source.js";
import { isEdn, wordedFor } from "../syntax/spelling.js";
import { asWritten, type Producer } from "./available.js";
import { SEVERITIES, type Code } from "./codes.js";
import type { Fault, Rule } from "./fault.js";
import type { Finding, Severity } from "./finding.js";
import { flowOf } from "./flow/flow.js";
import { ruleFaults, ruleFaultsOf } from "./rules/cell-rules.js";
import { closedEdges } from "./rules/closed-edges.js";
import { brokenConstraints } from "./rules/constraints.js";
import { dispatchFaults } from "./rules/dispatches.js";
import { eachFaults } from "./rules/each.js";
import { badExamples, badExamplesOf } from "./rules/examples.js";
import { exitFaults } from "./rules/exits.js";
import { callFaultsOf, type ImplFault } from "./rules/impl.js";
import { joinFaults } from "./rules/joins.js";
import { lostOutcomes } from "./rules/lost-outcomes.js";
import { missingKeys } from "./rules/missing-key.js";
import { missingFiles, type FileFault, type HelperFault } from "./rules/named-files.js";
import { neverGiven } from "./rules/never-given.js";
import { trapsAndCycles } from "./rules/no-exit.js";
import { predicateFaults } from "./rules/predicates.js";
import { promptFaults, promptFaultsOf } from "./rules/prompts.js";
import { undeclaredResources } from "./rules/resources.js";
import { routingFaults } from "./rules/routing.js";
import { scenarioFaults } from "./rules/scenarios.js";
import { sharedIds } from "./rules/shared-ids.js";
import { sourceTypeFaults, type TypeChange } from "./rules/source-types.js";
import { triggerFaults } from "./rules/triggers.js";
import { misfits } from "./rules/types.js";
import { unknownTargets } from "./rules/unknown-target.js";
import { unreachableCells } from "./rules/unreachable-cell.js";
import { messageOf, relatedTo, suggestionOf } from "./wording.js";

/** What is known of the project beyond its manifests. What is left out is not checked. */
export interface Facts {
  readonly declaredResources?: ReadonlySet<string>;
  readonly fileFault?: FileFault;
  readonly helperFault?: HelperFault;
  readonly typeChange?: TypeChange;
  readonly implFault?: (cell: Cell) => ImplFault | undefined;
  /** Where only some manifests are checked: those. Errors in the others would go unseen. */
  readonly checkedFiles?: ReadonlySet<string>;
}

const RULES: readonly Rule[] = [
  unknownTargets,
  unreachableCells,
  exitFaults,
  trapsAndCycles,
  routingFaults,
  joinFaults,
  eachFaults,
  missingKeys,
  neverGiven,
  misfits,
  predicateFaults,
  dispatchFaults,
  lostOutcomes,
  closedEdges,
  brokenConstraints,
  badExamples,
  ruleFaults,
  promptFaults,
  triggerFaults,
  (workflow) => helpersOf(workflow).flatMap(faultsOfContract),
];

const checked = new WeakMap<Workflow, readonly Finding[]>();

/** All that can be said of one workflow without the rest of its project. */
export function checkWorkflow(workflow: Workflow, facts: Facts = {}): Finding[] {
  const own = checked.get(workflow) ?? analyse(workflow);
  checked.set(workflow, own);
  if (!workflow.complete) return [...own];
  const faults = [...workflow.steps.values()].flatMap((step) => {
    return step.kind === "cell" ? faultsAgainst(facts, step.cell, step.name) : [];
  });
  faults.push(...helpersOf(workflow).flatMap((helper) => faultsAgainst(facts, helper)));
  return faults.length > 0 ? tidy([...own, ...faults.map(present)]) : [...own];
}

function faultsAgainst(
  { declaredResources, fileFault, helperFault, implFault }: Facts,
  cell: Cell,
  step?: string,
): Fault[] {
  const ofImpl = implFault?.(cell);
  return [
    ...callFaultsOf(cell, step),
    ...(ofImpl ? [{ ...ofImpl, cell: step }] : []),
    ...(declaredResources ? undeclaredResources(cell, declaredResources, step) : []),
    ...(fileFault ? missingFiles(cell, fileFault, helperFault, step) : []),
  ];
}

/** The findings of any manifest. A workflow's include those in the fragments and contracts it uses. */
export function checkFile(catalog: Catalog, file: string, facts: Facts = {}): Finding[] {
  const document = catalog.documentIn(file);
  if (!document?.kind) return [];
  const workflow = catalog.workflowIn(file) ?? catalog.fragmentIn(file);
  const own = workflow ? checkWorkflow(workflow, facts) : checkContracts(catalog, document, facts);
  if (!(workflow ?? document).complete) return own;
  const files = new Set([file]);
  for (const { span } of workflow?.steps.values() ?? []) files.add(span.source.file);
  const documents = [...files].flatMap((it) => catalog.documentIn(it) ?? []);
  const faults = documents.flatMap((it) => [
    ...sharedIds(catalog, it),
    ...sourceTypeFaults(it, facts.typeChange),
  ]);
  const unseen = workflow && facts.checkedFiles ? unseenErrors(workflow, facts.checkedFiles) : [];
  const ofScenarios = workflow ? checkScenarios(catalog, workflow) : [];
  return tidy([...own, ...ofScenarios, ...[...faults, ...unseen].map(present)]);
}

/** These stop no application: the library compiles a workflow whatever its scenarios want. */
export function checkScenarios(catalog: Catalog, workflow: Workflow): Finding[] {
  return tidy([...scenarioFaults(catalog, workflow)].map(present));
}

/** The steps that run, at any depth, a workflow that has errors and is not being checked. */
function unseenErrors({ steps }: Workflow, checkedFiles: ReadonlySet<string>): Fault[] {
  return [...steps.values()].flatMap((step): Fault[] => {
    if (step.kind !== "workflow") return [];
    const within = new Set([step.workflow]);
    for (const child of within) {
      const { file } = child.span.source;
      if (checkedFiles.has(file)) continue;
      if (checkWorkflow(child).some(({ severity }) => severity === "error")) {
        return [{ code: "faulty-workflow", span: step.span, cell: step.name, file }];
      }
      for (const inner of child.steps.values()) {
        if (inner.kind === "workflow") within.add(inner.workflow);
      }
    }
    return [];
  });
}

/** In the order of the text, and once each: several uses of one fragment may show the same fault. */
export function tidy(findings: readonly Finding[]): Finding[] {
  const distinct = new Map<string, Finding>();
  for (const finding of findings) {
    const { file, range, code, key, message } = finding;
    const detail = SAME_AT_ONE_PLACE.has(code) ? key : message;
    const identity = JSON.stringify([file, range.start.line, range.start.character, code, detail]);
    if (!distinct.has(identity)) distinct.set(identity, finding);
  }
  return [...distinct.values()].sort(
    (a, b) =>
      Number(a.file > b.file) - Number(a.file < b.file) ||
      a.range.start.line - b.range.start.line ||
      a.range.start.character - b.range.start.character,
  );
}

/** Their words name the cell that met the fault, of which there may be several. */
const SAME_AT_ONE_PLACE = new Set([
  "unknown-target",
  "unknown-exit",
  "unreachable-cell",
  "no-exit",
  "cycle",
  "opaque-predicate",
]);

function analyse(workflow: Workflow): Finding[] {
  const problems = workflow.problems.map(presentProblem);
  if (!workflow.complete || workflow.hasGaps) return tidy(problems);
  const flow = flowOf(workflow);
  const faults = withoutFollowOnFaults(
    withoutDoubtsAfterSlips(
      withoutEchoesOfEach(RULES.flatMap((rule) => [...rule(workflow, flow)])),
    ),
  );
  return tidy([...problems, ...faults.map((it) => present(withProducersPlaced(workflow, it)))]);
}

function withProducersPlaced(workflow: Workflow, fault: Fault): Fault {
  const placed = (producer?: Producer): Producer | undefined =>
    producer && asWritten(workflow, producer);
  const near = placed(fault.near);
  if (fault.code === "missing-key") return { ...fault, near, mayOmit: placed(fault.mayOmit) };
  return "producer" in fault
    ? { ...fault, near, producer: placed(fault.producer) }
    : { ...fault, near };
}

function checkContracts(catalog: Catalog, document: Document, facts: Facts): Finding[] {
  if (!document.complete) return document.problems.map(presentProblem);
  const { cells, problems } = readContractFile(document);
  const helpers = new HelperReader(catalog, (problem) => void problems.push(problem));
  const faults = cells
    .map((cell) => helpers.resolve(cell))
    .flatMap((cell) => [...faultsOfContract(cell), ...faultsAgainst(facts, cell)]);
  return [...problems.map(presentProblem), ...faults.map(present)];
}

/** Of a cell that is no step. */
function faultsOfContract(cell: Cell): Fault[] {
  return [...badExamplesOf(cell), ...ruleFaultsOf(cell), ...promptFaultsOf(cell)];
}

const faultsBehind = new WeakMap<Finding, Fault>();

/** What a rule knew when it made this finding. Undefined for what reading found. */
export function faultBehind(finding: Finding): Fault | undefined {
  return faultsBehind.get(finding);
}

function present(fault: Fault): Finding {
  const { code, span, cell, key, path } = fault;
  const message = wordedFor(span, messageOf(fault));
  const finding = {
    severity: severityOf(fault),
    code,
    message,
    ...locationOf(span),
    cell,
    key,
    path,
    ...suggested(span, suggestionOf(fault)),
    related: located(relatedTo(fault)),
  };
  faultsBehind.set(finding, fault);
  return finding;
}

function severityOf(fault: Fault): Severity {
  if (fault.code === "join-conflict" && fault.laterWins) return "warning";
  if (fault.code === "unknown-field" && fault.mayBeAbsent) return "warning";
  // Clojure may run what is in EDN. Nothing runs this.
  return fault.code === "opaque-predicate" && !isEdn(fault.span) ? "error" : SEVERITIES[fault.code];
}

function presentProblem({ code, span, message, suggestion, cell, related }: Problem): Finding {
  return {
    severity: SEVERITIES[code],
    code,
    message: wordedFor(span, message),
    ...locationOf(span),
    cell,
    ...suggested(span, suggestion),
    related: located(related),
  };
}

function suggested(span: Span, name: string | undefined): Pick<Finding, "suggestion"> {
  return name ? { suggestion: wordedFor(span, name) } : {};
}

function located(related: Problem["related"]): Finding["related"] {
  return related?.map(({ span, message }) => ({
    ...locationOf(span),
    message: wordedFor(span, message),
  }));
}

/** A slip in a schema breaks the chain, and sets the cell's examples at odds with it too. */
function withoutFollowOnFaults(faults: readonly Fault[]): readonly Fault[] {
  if (!faults.some(({ code }) => code === "bad-example")) return faults;
  const causes = faults.filter(({ code }) => code === "missing-key" || code === "type-mismatch");
  return faults.filter((fault) => !causes.some((cause) => followsFrom(fault, cause)));
}

const SLIPS: readonly Code[] = [
  "unproduced-key",
  "unknown-field",
  "mistyped-predicate",
  "missing-predicate",
  "missing-edge",
  "bad-join",
];
const DOUBTS: readonly Code[] = ["unrouted-value", "failing-predicate", "lost-outcome"];

/** A slip in a step's dispatches or edges leaves values and outcomes without a way on, too. */
function withoutDoubtsAfterSlips(faults: readonly Fault[]): readonly Fault[] {
  const slipped = new Set(
    faults.filter(({ code }) => SLIPS.includes(code)).map(({ cell }) => cell),
  );
  return faults.filter(({ code, cell }) => !DOUBTS.includes(code) || !slipped.has(cell));
}

const ECHOES: readonly Code[] = ["missing-key", "missing-edge", "dead-edge", ...DOUBTS];

/** A slip in an `each` leaves its step without the item, or without a way on. */
function withoutEchoesOfEach(faults: readonly Fault[]): readonly Fault[] {
  const slipped = new Set(faults.filter(({ code }) => code === "bad-each").map(({ cell }) => cell));
  return faults.filter(({ code, cell }) => !ECHOES.includes(code) || !slipped.has(cell));
}

function followsFrom(fault: Fault, cause: Fault): boolean {
  if (fault.code !== "bad-example" || fault.part === "transition") return false;
  const { flaw, part, cell, key } = fault;
  if (cause.code === "type-mismatch") {
    const culprit = part === "input" ? cause.cell : cause.producer?.step;
    return flaw.kind === "refused" && cell === culprit && key === cause.key;
  }
  if (part === "output") return flaw.kind === "undeclared" && key === cause.key;
  if (cell !== cause.cell) return false;
  if (flaw.kind === "lacks") return key === cause.key;
  return flaw.kind === "undeclared" && flaw.meant === cause.key;
}
