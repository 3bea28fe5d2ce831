import type { Catalog } from "../../manifest/catalog.js";
import { keyIn, RESULT_TAG } from "../../manifest/copies.js";
import { gapsIn, sourceOfResult } from "../../manifest/scenario-data.js";
import {
  stepsInside,
  type Mention,
  type ScenarioRun,
  type Workflow,
} from "../../manifest/workflow.js";
import { entryOf } from "../../schema/parts.js";
import type { MapSchema } from "../../schema/schema.js";
import type { Form } from "../../syntax/form.js";
import { nearMiss } from "../../syntax/near-miss.js";
import type { Fault, ScenarioFlaw } from "../fault.js";
import { allOptional } from "../flow/effects.js";
import { dataSchemaOf, promiseOf, resumeSchemasOf } from "../scenario-schemas.js";
import { flawInForm } from "./data-flaws.js";

/** A scenario may run other workflows, so this needs the whole project. */
export function* scenarioFaults(catalog: Catalog, owner: Workflow): Iterable<Fault> {
  const workflowOf = ({ workflow }: ScenarioRun): Workflow | undefined =>
    catalog.workflowNamed(workflow.name, owner);
  for (const { runs } of owner.scenarios ?? []) {
    for (const [at, run] of runs.entries()) {
      const workflow = workflowOf(run);
      if (!workflow) {
        const ids = catalog.workflows().map(({ id }) => id);
        if (run.workflow.span !== run.span) yield* unknown("workflow", run.workflow, ids);
      } else if (isKnown(workflow)) {
        yield* unknown("exit", run.exit, [...(workflow.outcomes?.keys() ?? [])]);
        yield* unknown(
          "step",
          run.at,
          stepsInside(workflow).map(({ name }) => name),
        );
        const halted = runs[run.resumes ?? -1];
        if (!halted) yield* misfits(run, "input", [workflow.input]);
        else yield* misfits(run, "resume", resumeSchemasOf(workflow, halted.at?.name));
        yield* outputFaults(run, workflow);
      }
      const before = runs.slice(0, at);
      const schemas = before.map((it) => {
        const ran = workflowOf(it);
        return ran && isKnown(ran) ? dataSchemaOf(ran, it) : undefined;
      });
      if (schemas.every((it) => it !== undefined)) yield* missingResults(run, before, schemas);
    }
  }
}

/** Whether its keys can be told. Where they cannot, it has a finding of its own. */
function isKnown(workflow: Workflow): boolean {
  return (
    workflow.complete &&
    !workflow.hasGaps &&
    stepsInside(workflow).every(({ kind }) => kind !== "unresolved")
  );
}

function unknown(
  what: "workflow" | "exit" | "step",
  mention: Mention | undefined,
  names: string[],
): Fault[] {
  if (!mention || names.includes(mention.name)) return [];
  const { name, span } = mention;
  return [
    {
      code: "bad-scenario",
      span,
      flaw: { kind: "unknown", what, name, meant: nearMiss(name, names) },
    },
  ];
}

function outputFaults(run: ScenarioRun, workflow: Workflow): Fault[] {
  const faults = misfits(run, "output", [allOptional(dataSchemaOf(workflow, run))]);
  const promise = promiseOf(workflow, run);
  if (faults.length > 0 || !promise || !run.output) return faults;
  const found = flawInForm(run.output, { ...allOptional(promise), open: "implied" }, false);
  if (found?.flaw.kind !== "refused") return [];
  return [
    {
      code: "bad-scenario",
      span: found.span,
      flaw: { kind: "data", part: "output", flaw: found.flaw },
    },
  ];
}

/** The data must fit one of the schemas. */
function misfits(
  run: ScenarioRun,
  part: "input" | "resume" | "output",
  schemas: readonly MapSchema[],
): Fault[] {
  const written = part === "output" ? run.output : run.input;
  // A scenario may show that a wrong input is refused.
  const isMeant = part === "input" && run.status === "failed" && !run.at;
  if (isMeant || (part === "output" && !written)) return [];
  const form: Form = written ?? { ...run.span, kind: "map", entries: [] };
  if (form.kind === "tagged" && form.tag === RESULT_TAG) return [];
  const flaws = schemas.map((schema) => flawInForm(form, schema, part === "output"));
  const [first] = flaws;
  if (!first || flaws.includes(undefined)) return [];
  const flaw: ScenarioFlaw = { kind: "data", part, flaw: first.flaw };
  return [{ code: "bad-scenario", span: first.span, flaw }];
}

function missingResults(
  run: ScenarioRun,
  before: readonly ScenarioRun[],
  schemas: readonly MapSchema[],
): Fault[] {
  const has = (at: number, key: string): boolean => {
    const schema = schemas[at];
    return (
      schema !== undefined && (schema.open !== undefined || entryOf(schema, key) !== undefined)
    );
  };
  const gaps = [run.input, run.output].flatMap((form) => (form ? gapsIn(form) : []));
  return gaps.flatMap(({ path, span }): Fault[] => {
    const {
      run: source,
      keys: [name = ""],
    } = sourceOfResult(path, before, has);
    if (has(source, name)) return [];
    const names = schemas.flatMap(({ entries }) => entries.map(({ key }) => key));
    const meant = keyIn(span) === name ? nearMiss(name, names) : undefined;
    return [{ code: "bad-scenario", span, flaw: { kind: "unknown", what: "result", name, meant } }];
  });
}
