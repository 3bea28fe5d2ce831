import { eitherMap } from "../schema/merge.js";
import { withoutHandedOn } from "../schema/rest.js";
import { EMPTY_MAP, type MapSchema } from "../schema/schema.js";
import { entriesOf } from "../syntax/form.js";
import { LIMITS } from "../syntax/limits.js";
import type { Problem, Report } from "../syntax/problem.js";
import { printKey } from "../syntax/words.js";
import type { Document, Library } from "./document.js";
import { Drafts, type Section } from "./draft.js";
import { inputOfStep, itemInputOf } from "./each.js";
import { readCount, readFields, readId, readString, readTable, type Fields } from "./fields.js";
import { WORKFLOW } from "./grammar.js";
import { HelperReader } from "./helpers.js";
import { readKeys, readWorkflowOutput, scopeOf } from "./read-contract.js";
import { readFragment, readFragmentUse } from "./read-fragments.js";
import { readPolicies } from "./read-policies.js";
import { declareSteps, readPipeline, readRoutes } from "./read-routes.js";
import { readConstraints, readInterceptors, readRegions } from "./read-rules.js";
import { readScenarios } from "./read-scenarios.js";
import { readStep } from "./read-step.js";
import { readTriggers } from "./read-triggers.js";
import { checkSamples } from "./samples.js";
import { START, type Step, type Workflow } from "./workflow.js";

type WorkflowFields = Fields<typeof WORKFLOW>;

export function readWorkflow(document: Document, library: Library): Workflow {
  const problems = [...document.problems];
  const report: Report = (problem) => void problems.push(problem);
  const fields = withinLimits(readFields(document.root, WORKFLOW, report), report);
  const scope = scopeOf(fields.schemas, report, document);
  const drafts = new Drafts(report);
  drafts.hasGaps = [document.root, fields.cells].some((form) => form && form.kind !== "map");

  const host: Section = { fields, scope, rename: (mention) => mention };
  const sections: Section[] = [];
  declareSteps(host, drafts);
  for (const row of readTable(fields.fragments, report)) {
    const { section, as } = readFragmentUse(row, scope, library);
    if (section) {
      sections.push(section);
      declareSteps(section, drafts);
    } else {
      drafts.hasGaps = true;
      if (as) drafts.declare(as, { ...host, fragment: row.name });
    }
  }
  const isRouted = checkRouting(fields, report);
  if (fields.pipeline) readPipeline(fields.pipeline, drafts, report);
  const steps = readSteps([...sections, host], drafts, library);

  readId(fields.id, report);
  const schema = readFields(fields.schema, WORKFLOW.fields.schema, report);
  const inputForm = schema.input ?? fields["input-schema"];
  const input = inputForm ? readKeys(inputForm, scope, "workflow-input") : inputOf(steps, START);
  const output = schema.output ? readWorkflowOutput(schema.output, scope) : {};
  checkSamples(fields.samples, library.samples, report);
  const scenarios = readScenarios(fields.scenarios, document.id.name, library.samples, report);
  return {
    id: document.id.name,
    span: document.id.span,
    doc: readString(fields.doc, report) ?? "",
    steps,
    input: input ?? EMPTY_MAP,
    ...output,
    interceptors: readInterceptors(fields.interceptors, drafts, report),
    constraints: readConstraints(fields.constraints, drafts, report),
    regions: readRegions(fields.regions, drafts, report),
    triggers: readTriggers(fields.triggers, scope),
    concurrency: readCount(fields.concurrency, report),
    ...(scenarios.length > 0 && { scenarios }),
    hasGaps:
      drafts.hasGaps ||
      !isRouted ||
      !input ||
      !output ||
      problems.some(({ code }) => code === "bad-fragment"),
    ...verdictOn(problems),
  };
}

/** A fragment as a workflow that starts at its entry and is given nothing. */
export function readFragmentAlone(document: Document, library: Library): Workflow {
  const problems = [...document.problems];
  const report: Report = (problem) => void problems.push(problem);
  const { root, id } = document;
  const section = root && readFragment(root, { name: id.name }, report, document);
  const drafts = new Drafts(report);
  if (section) declareSteps(section, drafts);
  return {
    id: id.name,
    span: id.span,
    doc: readString(section?.fields.doc, report) ?? "",
    steps: readSteps(section ? [section] : [], drafts, library),
    entry: section?.entry,
    input: EMPTY_MAP,
    interceptors: [],
    constraints: [],
    regions: new Map(),
    hasGaps: !section || drafts.hasGaps,
    ...verdictOn(problems),
  };
}

function readSteps(sections: Section[], drafts: Drafts, library: Library): Map<string, Step> {
  for (const section of sections) readRoutes(section, drafts);
  for (const section of sections) readPolicies(section, drafts);
  const steps = new Map<string, Step>();
  const helpers = new HelperReader(library, drafts.report);
  for (const draft of drafts.byName.values()) {
    const step = readStep(draft, library);
    steps.set(
      draft.name,
      step.kind === "cell" ? { ...step, cell: helpers.resolve(step.cell) } : step,
    );
  }
  drafts.hasGaps ||= [...drafts.byName.values()].some(({ hasGaps }) => hasGaps);

  return steps;
}

function withinLimits(fields: WorkflowFields, report: Report): WorkflowFields {
  const span = entriesOf(fields.cells)[LIMITS.cells]?.key;
  if (!span) return fields;
  report({ code: "limit", span, message: `A workflow has at most ${LIMITS.cells} cells.` });
  return {};
}

/** Whether the manifest says in one readable way how its steps are joined. */
function checkRouting(fields: WorkflowFields, report: Report): boolean {
  const { pipeline, edges } = fields;
  if (!pipeline) return !edges || edges.kind === "map";
  const others = (["edges", "dispatches", "joins", "fragments"] as const).filter(
    (key) => fields[key],
  );
  if (others.length === 0) return "items" in pipeline;
  const message = `:pipeline cannot stand beside ${others.map(printKey).join(", ")}. Write it out as :edges.`;
  report({ code: "bad-pipeline", span: pipeline, message });
  return false;
}

/** What a step must be given. */
function inputOf(steps: ReadonlyMap<string, Step>, name: string, isMember = false): MapSchema {
  const step = steps.get(name);
  if (step?.kind === "join" && !isMember) {
    const inputs = step.members.map((member) => inputOf(steps, member.name, true));
    const required = new Set(
      inputs.flatMap((it) => it.entries.flatMap((entry) => (entry.optional ? [] : entry.key))),
    );
    const entries = eitherMap(inputs).entries.map((entry) => {
      const { schema } = entry;
      const isShared =
        inputs.filter((it) => it.entries.some(({ key }) => key === entry.key)).length > 1;
      const forAll =
        isShared && schema.kind === "or" ? { ...schema, kind: "and" as const } : schema;
      return { ...entry, optional: !required.has(entry.key), schema: forAll };
    });
    return { ...EMPTY_MAP, entries };
  }
  if (step?.kind !== "cell" && step?.kind !== "workflow") return EMPTY_MAP;
  const own = inputOfStep(step, withoutHandedOn(itemInputOf(step)));
  const transform = step.transforms?.input;
  if (!transform) return own;
  const covered = new Set(
    [...transform.input.entries, ...transform.output.entries].map(({ key }) => key),
  );
  const rest = own.entries.filter(({ key }) => !covered.has(key));
  return { ...EMPTY_MAP, entries: [...transform.input.entries, ...rest] };
}

/** Whatever else is wrong in a text that cannot be read may only follow from that. */
function verdictOn(problems: readonly Problem[]): Pick<Workflow, "complete" | "problems"> {
  const cause = problems.find(({ code }) => ["syntax", "limit", "newer-format"].includes(code));
  return cause ? { complete: false, problems: [cause] } : { complete: true, problems };
}
