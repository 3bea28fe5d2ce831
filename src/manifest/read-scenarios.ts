import type { Form } from "../syntax/form.js";
import type { Report } from "../syntax/problem.js";
import { inQuotes } from "../syntax/spelling.js";
import { Copier, Earlier, type SamplesSeenFrom } from "./copies.js";
import {
  need,
  readChoice,
  readFields,
  readList,
  readMention,
  readString,
  refuse,
  type Fields,
} from "./fields.js";
import { SCENARIO, SCENARIO_RUN } from "./grammar.js";
import type { Mention, Scenario, ScenarioRun } from "./workflow.js";

type RunFields = Fields<typeof SCENARIO_RUN>;

/** `own` is the workflow that they stand in. A scenario with a finding in its data is left out. */
export function readScenarios(
  form: Form | undefined,
  own: string,
  samples: SamplesSeenFrom,
  report: Report,
): Scenario[] {
  const earlier = new Earlier(new Copier(samples, report, true));
  const names = new Map<string, Mention>();
  return readList(form, report).flatMap((span) => {
    const fields = readFields(span, SCENARIO, report);
    const name = readMention(need(span, fields, "name", report), report);
    if (!name || !isNew(name, names, report)) return [];
    const runs = new Chain(own, earlier, report);
    runs.add(span, { ...fields, name: undefined }, name.name);
    for (const later of readList(fields.then, report)) {
      if (later.kind === "nil") refuse(later, "a map", report);
      runs.add(later, readFields(later, SCENARIO_RUN, report));
    }
    const doc = readString(fields.doc, report) ?? "";
    const fixture = readMention(fields.fixture, report)?.name;
    return runs.isSound ? { ...name, doc, fixture, runs: runs.all } : [];
  });
}

function isNew({ name, span }: Mention, names: Map<string, Mention>, report: Report): boolean {
  const first = names.get(name);
  if (first) {
    const message = `${inQuotes(name)} already names another. Give this one another name.`;
    const related = [{ span: first.span, message: "The other is here." }];
    report({ code: "duplicate-name", span, message, related });
  } else names.set(name, { name, span });
  return !first;
}

/** The runs of one scenario, while they are read. */
class Chain {
  readonly all: ScenarioRun[] = [];
  isSound = true;
  /** The positions of the runs that halt, and that nothing has resumed yet. */
  private readonly halted: number[] = [];
  private readonly names = new Map<string, Mention>();

  constructor(
    private readonly own: string,
    private readonly earlier: Earlier,
    private readonly report: Report,
  ) {}

  /** The first run goes by the name of its scenario. */
  add(span: Form, fields: RunFields, scenario?: string): void {
    const { report } = this;
    const named = readMention(fields.name, report);
    if (named) isNew(named, this.names, report);
    const name = scenario ?? named?.name;
    const workflow = readMention(fields.workflow, report);
    const resumes = fields.resume && this.resumed(fields, fields.resume, workflow);
    const written = { input: fields.resume ?? fields.input, output: fields.output };
    const data = this.earlier.expand(span, written, name);
    const ending = this.endingIn(fields);
    if (!data || span.kind !== "map") this.isSound = false;
    if (ending.status === "halted") this.halted.push(this.all.length);
    const implied = resumes === undefined ? this.own : this.all[resumes]?.workflow.name;
    this.all.push({
      span,
      name,
      workflow: workflow ?? { name: implied ?? this.own, span },
      resumes,
      input: data?.input,
      output: data?.output,
      ...ending,
    });
  }

  private resumed(fields: RunFields, span: Form, workflow?: Mention): number | undefined {
    if (fields.input)
      this.refuse(fields.input, "A resume has its data under :resume. Remove :input.");
    const at = this.halted.findLastIndex(
      (run) => !workflow || this.all[run]?.workflow.name === workflow.name,
    );
    if (at >= 0) return this.halted.splice(at, 1)[0];
    this.refuse(
      span,
      "No run before this one waits for a resume. Give that run the :status :halted.",
    );
    return undefined;
  }

  private endingIn(fields: RunFields): Pick<ScenarioRun, "status" | "exit" | "at" | "error"> {
    const { report } = this;
    const written = readChoice(fields.status, SCENARIO_RUN.fields.status, report);
    const status = written ?? (fields.error ? "failed" : "completed");
    if (fields.status && !written) this.isSound = false;
    else if (fields.exit && status !== "completed") {
      this.refuse(fields.exit, "Only a run that completes takes an :exit.");
    } else if (fields.error && status !== "failed") {
      this.refuse(fields.error, "Only a run that fails has an :error.");
    } else if (fields.at && status === "completed") {
      this.refuse(fields.at, "With :at, say whether the :status is :halted or :failed.");
    }
    return {
      status,
      exit: readMention(fields.exit, report),
      at: readMention(fields.at, report),
      error: readString(fields.error, report),
    };
  }

  private refuse(span: Form, message: string): void {
    this.isSound = false;
    this.report({ code: "bad-value", span, message });
  }
}
