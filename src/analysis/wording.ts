import { OUTCOME_KEY } from "../manifest/each.js";
import { targetOfExit } from "../manifest/exits.js";
import type { Constraint } from "../manifest/workflow.js";
import { describerFor, describeSchema, describeValue, toldApart } from "../schema/describe.js";
import { fieldAt, hasNames, writtenOut } from "../schema/parts.js";
import { ANY, type Schema } from "../schema/schema.js";
import { didYouMean } from "../syntax/near-miss.js";
import type { Problem } from "../syntax/problem.js";
import type { Span } from "../syntax/source.js";
import { isEdn } from "../syntax/spelling.js";
import { printKey } from "../syntax/words.js";
import type {
  EachFlaw,
  ExampleFlaw,
  Fault,
  MemberFault,
  Misbranding,
  Misfit,
  MissingKey,
  RuleFlaw,
  ScenarioFlaw,
  TriggerFlaw,
  TypeFlaw,
} from "./fault.js";
import type { Producer } from "./flow/effects.js";

/** What is wrong, where it came from, and what to do. */
export function messageOf(fault: Fault): string {
  const cell = printKey(fault.cell ?? "");
  switch (fault.code) {
    case "missing-key":
      return missingKey(fault);
    case "type-mismatch":
    case "type-unproven":
    case "int-as-double":
      return misfit(fault);
    case "brand-mismatch":
    case "brand-unproven":
      return misbranding(fault);
    case "unknown-target":
      return `${cell} leads to ${printKey(fault.target)}, which is no cell, join or ending.${
        didYouMean(fault.meant) || " Add it under :cells, or lead to :end, :error or :halt."
      }`;
    case "unknown-exit":
      return `${cell} leads to the exit ${printKey(fault.exit)}, which the workflow does not declare.${
        didYouMean(fault.meant) ||
        (fault.exits.length > 0
          ? ` Add it to the workflow's output, beside ${list(fault.exits)}.`
          : " Make the workflow's output :per-transition, with a schema for each exit.")
      }`;
    case "unnamed-exit":
      return `${cell} leads to :end, and other edges name all of the exits. Lead to one of ${list(fault.exits.map(targetOfExit))}, or declare an exit for this way.`;
    case "unreachable-exit":
      return `No run takes the exit ${printKey(fault.exit)}. Lead an edge to ${printKey(targetOfExit(fault.exit))}, or remove it.`;
    case "no-start":
      return `A run begins at the cell named :start, and there is none. ${
        fault.first === undefined
          ? "Add it under :cells."
          : `Rename ${printKey(fault.first)}, or add one.`
      }`;
    case "unreachable-cell": {
      const others = fault.alsoLost.length > 0 ? `, and so none to ${list(fault.alsoLost)}` : "";
      return `No path leads from the start to ${cell}${others}. Add an edge to it, or remove it.`;
    }
    case "no-exit":
      return fault.loop.length > 0
        ? `Nothing leads out of the loop ${route(fault.loop)}. Add an edge towards :end, :error or :halt.`
        : `${cell} has no edge, so a run cannot go on from it. Add one, such as ${isEdn(fault.span) ? `${cell} :end` : `"${fault.cell ?? ""}": "end"`}.`;
    case "cycle":
      return `A run can come back to ${cell}: ${route(fault.loop)}.`;
    case "endless-halt":
      return `${fault.loop.length > 0 ? `The loop ${route(fault.loop)}` : cell} leads only to :halt, and a resume comes back to it, so no run can end. Add an edge that leads on, or wait for data with :resume.`;
    case "unrouted-value": {
      const gap = fault.value
        ? `No dispatch of ${cell} holds for ${describeValue(fault.value, fault.span)}, which the schemas allow, so that run fails.`
        : `The dispatches of ${cell} are not proven to cover all that the schemas allow, and a run fails where none holds.`;
      return `${gap} Add ${fault.isMember ? "a last dispatch that always holds" : "a :default edge"}.`;
    }
    case "failing-predicate":
      return fault.value
        ? `This predicate fails on ${describeValue(fault.value, fault.span)}, which the schemas allow: ${fault.why ?? ""}. Test for that first, give a fallback, or narrow the schema.`
        : `This predicate is not proven to work on all that the schemas allow${fault.why ? `: ${fault.why}` : ""}. Test for that first, or let the cell work the answer out.`;
    case "lost-outcome":
      if (fault.of === undefined) {
        return `From ${cell}, a run ends with data that fits each of the outcomes ${list(fault.outcomes)}, and so always has the first. Lead to the one that you mean, such as ${printKey(targetOfExit(fault.outcomes[0] ?? ""))}.`;
      }
      return `${printKey(fault.of)} can end in ${list(fault.outcomes)}, but the run goes on from ${cell} in the same way after each. ${
        fault.label === undefined
          ? "Tell them apart with edges or dispatches. In a join, a member that has an edge for every outcome must come last."
          : `Give ${cell} the edge ${printKey(fault.label)}.`
      }`;
    case "unknown-helper":
    case "bad-impl":
    case "shared-impl":
      return fault.why;
    case "missing-export":
      return `${fault.why} If the name is right, "mycelium scaffold" adds a stub there.`;
    case "stale-type":
      return `${fault.change} since ${fault.reference} was read. Run "mycelium types".`;
    case "partial-type":
      return `A run does not apply all of ${fault.reference}. Not carried over: ${fault.notCarried.join("; ")}.`;
    case "missing-file":
      return `This stands under ${printKey(fault.under)}, but ${fault.why}. Correct the path, or add what it names.`;
    case "join-conflict":
      return `${list(fault.writers.map(({ name }) => name))} each write ${printKey(fault.key ?? "")} in ${cell}. ${
        fault.laterWins ? "The later one wins." : "Rename one, or give the join a :merge-fn."
      }`;
    case "bad-join":
      return `${printKey(fault.member)} is a member of ${printKey(fault.join)}, ${MEMBER_FAULTS[fault.because]}`;
    case "bad-each":
      return eachFlaw(fault.flaw, cell, printKey(fault.key ?? ""));
    case "missing-edge": {
      const outcome = fault.label === undefined ? "end well" : `end in ${printKey(fault.label)}`;
      const advice =
        fault.meant === undefined
          ? "Add one."
          : `Should the edge ${printKey(fault.meant)} be that one?`;
      return `${cell} can ${outcome}, but has no edge for it. ${advice}`;
    }
    case "missing-predicate":
      return `No dispatch of ${cell} picks the edge ${printKey(fault.label)}. Add a predicate, or call the edge :default.`;
    case "dead-edge":
      return `${cell} never ends in ${printKey(fault.label)}, so no run takes this edge.`;
    case "dead-predicate":
      return `No value that the schemas allow here makes ${cell} end in ${printKey(fault.label)}, so nothing is checked along that edge. Correct the schema or the dispatch.`;
    case "same-in-json":
      return `${cell} needs ${printKey(fault.key ?? "")} to be ${toldApart(fault.wanted, fault.given, fault.span).join(", and gets ")}.\n${sameInJson(
        fault.fitsIn === "malli",
        cell,
        fault.span,
      )}`;
    case "never-given":
      return `${cell} may read ${printKey(fault.key ?? "")}, but nothing gives it.${didYouMean(fault.meant) || " If the caller does, declare it in the workflow's input: a run leaves out any other key."}`;
    case "faulty-workflow":
      return `${cell} runs ${fault.file}, which has errors of its own. Check that file too.`;
    case "unused-outcome":
      return `${cell} has an output for ${printKey(fault.label)}, but no dispatch picks that label.`;
    case "no-timeout-edge":
      return `${cell} has a time-out but no :timeout edge, so the run fails when it runs out.`;
    case "opaque-predicate":
      if (!isEdn(fault.span) && /^[\p{L}_$][\p{L}\d_$]*$/u.test(fault.form))
        return `A predicate knows nothing by the name ${fault.form}. For the key of that name, write data.${fault.form}.`;
      return `${fault.form} is outside what a predicate may use: nothing is proven from this one, and a run refuses it. Let the cell work the answer out, and test its key here.`;
    case "unproduced-key":
      return `This predicate reads ${printKey(fault.key ?? "")}, which nothing gives by then.${didYouMean(fault.meant)}`;
    case "broken-constraint":
      return `${demand(fault.constraint, fault.pair)}, but a run can go ${route(fault.path ?? [])}.`;
    case "bad-example":
      return `This example's ${printKey(fault.part)} ${exampleFlaw(fault.flaw, fault.part === "transition", fault.span)}.${
        "meant" in fault.flaw ? didYouMean(fault.flaw.meant) : ""
      }`;
    case "bad-scenario":
      return scenarioFlaw(fault.flaw, fault.span);
    case "bad-rule":
      return ruleFlaw(fault.flaw);
    case "unknown-field":
      return `${fault.holder} has no key ${printKey(fault.name)}.${
        didYouMean(fault.meant) ||
        (fault.keys.length > 0
          ? ` Its schema declares ${list(fault.keys)}.`
          : " Its schema declares none.")
      }`;
    case "mistyped-predicate":
      return typeFlaw(fault.flaw);
    case "broken-rule":
      return `This example's ${fault.part} breaks ${fault.broken.account}. Correct the example or the rule.`;
    case "bad-call":
      return `This example calls ${printKey(fault.resource)}, which the cell does not require.${
        didYouMean(fault.meant) ||
        ` Add it to :requires${fault.required.length > 0 ? `, or call ${list(fault.required)}` : ""}.`
      }`;
    case "undeclared-resource":
      return `The project declares no resource ${printKey(fault.resource)}.${didYouMean(fault.meant) || " Add it to the resources file."}`;
    case "contract-conflict":
      return `${printKey(fault.id)} has another ${list(fault.parts)} in ${fault.other.source.file}. Its code is held to both contracts. To share one, put it in contracts/.${fault.fields.length > 0 ? `\nFrom there to here:\n${fault.fields.slice(0, MOST_NAMED).join("\n")}` : ""}`;
    case "duplicate-id":
      return `${fault.other.source.file} has the id ${printKey(fault.id)} too. Give each workflow its own.`;
    case "unknown-variable": {
      const holder = fault.holder === undefined ? "The cell's input" : `{{${fault.holder}}}`;
      return `{{${fault.variable}}} names nothing. ${holder} has ${list(fault.keys) || "no keys"}.${didYouMean(fault.meant)}`;
    }
    case "unproven-variable":
      return `{{${fault.variable}}} may have no value, and the cell then fails. Declare it as always there, or name what holds it.`;
    case "data-in-command":
      return `{{${fault.key ?? ""}}} is not filled in here, since data must not reach a shell as code. Let the command read the JSON file that MYCELIUM_INPUT_FILE names.`;
    case "bad-trigger":
    case "unproven-trigger":
      return `The trigger ${printKey(fault.trigger)} ${triggerFlaw(fault.flaw, printKey(fault.key ?? ""), fault.span)}`;
  }
}

/** The other places that have a part in the fault. */
export function relatedTo(fault: Fault): Problem["related"] {
  const key = printKey(fault.near?.entry.key ?? fault.key ?? "");
  const at = (producer: Producer | undefined, verb: string): Problem["related"] => {
    const span = producer?.entry.span;
    return span && [{ span, message: `${capitalized(nameOf(producer))} ${verb} ${key} here.` }];
  };
  if (fault.near?.entry.span) return at(fault.near, "gives");
  switch (fault.code) {
    case "missing-key":
      return at(fault.mayOmit, "may leave out") ?? at(fault.elsewhere, "gives");
    case "type-mismatch":
    case "type-unproven":
    case "int-as-double":
    case "brand-mismatch":
    case "brand-unproven":
      return at(fault.producer, "gives");
    case "join-conflict":
      return fault.writers.map(({ name, span }) => ({
        span,
        message: `${printKey(name)} writes ${key} here.`,
      }));
    case "broken-rule":
      return [{ span: fault.broken.rule.span, message: "The rule is here." }];
    case "contract-conflict":
    case "duplicate-id":
      return [{ span: fault.other, message: "The other is here." }];
    default:
      return undefined;
  }
}

function missingKey(fault: Fault & MissingKey): string {
  const { path, mayOmit, elsewhere, available, meant } = fault;
  const key = printKey(fault.key ?? "");
  let cause = `${path ? `the path ${route(path)}` : "some path"} does not produce it.`;
  if (mayOmit) cause = `${nameOf(mayOmit)} may leave it out, on the path ${route(path ?? [])}.`;
  else if (path?.length === 1) cause = "the workflow's input does not have it.";
  const hint =
    elsewhere && !mayOmit ? ` It comes from ${nameOf(elsewhere)}, but not this way.` : "";
  const there =
    available && `\nAvailable there: ${list(available) || "nothing"}.${didYouMean(meant)}`;
  return `${readerOf(fault)} needs ${key}, but ${cause}${hint}${there ?? ""}`;
}

function misfit(fault: Fault & Misfit): string {
  const { fit, producer, path, key = "" } = fault;
  const source = producer ? nameOf(producer) : "an earlier step";
  const { need, gives } = contrastOf(fault, source);
  const inside = fit.inside.length > 0 ? ` at ${route([key, ...fit.inside])}` : "";
  const way = path ? `\nPath: ${route(path)}.` : "";
  if (fit.verdict === "mismatch") {
    const value = describeValue(
      { kind: "map", entries: [[{ kind: "keyword", value: key }, fit.value]] },
      fault.span,
    );
    return `${need}, but ${gives}.\nIt may give ${value}, which is refused${inside}.${didYouMean(fault.meant)}${way}`;
  }
  if (fit.verdict === "int-as-double") {
    return `${need}, but ${gives}.\nOnly JavaScript takes an int for a double${inside}. Use ${describeSchema({ kind: "number" }, fault.span)}, or one type in both.${way}`;
  }
  return fit.because === "says-too-little"
    ? `${need}, but ${gives}, which says too little${inside}.${didYouMean(fault.meant)}\nDeclare there what it really gives.${way}`
    : `${need}, and ${gives}.\nWhether that fits cannot be decided${inside}.${didYouMean(fault.meant) || " The same schema in both would settle it."}${way}`;
}

/** What is needed and what is given. Where a name or the length of a type would hide the difference, at its field. */
function contrastOf(fault: Fault & Misfit, source: string): { need: string; gives: string } {
  const { fit, wanted, given, span, key = "" } = fault;
  const print = describerFor(span);
  const worded = (name: string, one: Schema, other: Schema): { need: string; gives: string } => {
    const [needed, got] = toldApart(one, other, span);
    return {
      need: `${readerOf(fault)} needs ${printKey(name)} to be ${needed}`,
      gives: `${source} gives ${got}`,
    };
  };
  const isHidden = [wanted, given].some((it) => hasNames(it) || print(it).endsWith("…"));
  if (!isHidden || fit.inside.length === 0) return worded(key, wanted, given);

  const field = [key, ...fit.inside].join(".");
  const [needed, got] = [fieldAt(wanted, fit.inside), fieldAt(given, fit.inside)];
  if (!needed) {
    const need = `${readerOf(fault)} takes no ${printKey(field)}`;
    return got ? { need, gives: `${source} gives it` } : worded(key, wanted, given);
  }
  const sides = worded(field, needed.schema, got?.schema ?? ANY);
  if (!got) return { ...sides, gives: `${source} gives ${print(given)} without it` };
  const mayLack = got.optional && !needed.optional;
  return mayLack ? { ...sides, gives: `${source} may leave it out` } : sides;
}

function misbranding(fault: Fault & Misbranding): string {
  const { clash, producer, path, key = "" } = fault;
  const { inside, given, wanted } = clash;
  const field = [printKey(key), ...inside].join(".").replaceAll(".[", "[");
  const need = `${readerOf(fault)} needs ${field} to be ${wanted}`;
  const source = producer ? nameOf(producer) : "an earlier step";
  const way = path ? `\nPath: ${route(path)}.` : "";
  return given === undefined
    ? `${need}, but ${source} gives it without a brand.\nIf that is ${wanted}, declare it so there.${way}`
    : `${need}, but ${source} gives ${given}.\nConvert it in a cell that reads ${given} and gives ${wanted}, or use one brand in both.${way}`;
}

const MEMBER_FAULTS: Record<MemberFault, string> = {
  "has-edges": "so it has no edges of its own. The join's edges lead on.",
  "is-target": "so a run cannot go to it alone. Lead to the join.",
  "is-join": "but is a join itself. Name its cells instead.",
  "is-repeated": "and is named there twice.",
};

function sameInJson(fitsAsDeclared: boolean, cell: string, span: Span): string {
  const [inTypes, types] = isEdn(span)
    ? ["in Malli", "Malli does"]
    : ["as declared", "the types do"];
  return fitsAsDeclared
    ? `That fits ${inTypes}, but a run holds JSON, and may take the value for one that is excluded. Say what ${cell} takes instead.`
    : `A run holds JSON and takes that, but ${types} not. Use one type in both.`;
}

function demand(constraint: Constraint, pair: readonly string[] = []): string {
  switch (constraint.type) {
    case "must-follow":
      return `${printKey(constraint.then.name)} must follow ${printKey(constraint.if.name)}`;
    case "must-precede":
      return `${printKey(constraint.cell.name)} must come before ${printKey(constraint.before.name)}`;
    case "never-together":
      return `${pair.map(printKey).join(" and ")} must never both run`;
    case "always-reachable":
      return `${printKey(constraint.cell.name)} must be on every path to :end`;
  }
}

function scenarioFlaw(fault: ScenarioFlaw, span: Span): string {
  if (fault.kind === "data") {
    const meant = "meant" in fault.flaw ? didYouMean(fault.flaw.meant) : "";
    return `This scenario's ${printKey(fault.part)} ${exampleFlaw(fault.flaw, false, span)}.${meant}`;
  }
  const subject = {
    workflow: "No workflow has the id",
    exit: "The workflow has no exit",
    step: "The workflow has no step",
    result: "No earlier run of this scenario can have the key",
  }[fault.what];
  return `${subject} ${printKey(fault.name)}.${didYouMean(fault.meant)}`;
}

function exampleFlaw(flaw: ExampleFlaw, isTransition: boolean, span: Span): string {
  switch (flaw.kind) {
    case "no-map":
      return "is not a map";
    case "lacks":
      return `lacks ${printKey(flaw.name)}, which the schema requires`;
    case "undeclared":
      return isTransition
        ? `is ${printKey(flaw.name)}, which is none of the cell's outcomes`
        : `has ${printKey(flaw.name)}, which the schema does not declare`;
    case "refused":
      if (flaw.cause) return exampleFlaw(flaw.cause, false, span);
      return `has a ${printKey(flaw.name)} that is not ${describeSchema(writtenOut(flaw.wanted), span)}`;
  }
}

function eachFlaw(flaw: EachFlaw, cell: string, key: string): string {
  switch (flaw.kind) {
    case "reserved":
      return `${key} speaks to the runtime, and is never a key of the data. Choose another name.`;
    case "same-name":
      return `${key} names both one item of ${cell} and a whole list. Give each its own name.`;
    case "unread":
      return `${cell} is given each item as ${key}, which its input does not declare.${didYouMean(flaw.meant) || ` It reads ${list(flaw.keys) || "nothing"}.`}`;
    case "not-given":
      return `${cell} does not always give ${key}, so that cannot be its result.${didYouMean(flaw.meant) || ` It always gives ${list(flaw.keys) || "nothing"}.`}`;
    case "routed":
      return `${key} is the outcome of one item, and ${cell} goes on once for all. Give it one edge, and read :${OUTCOME_KEY} in each item of ${printKey(flaw.into)}.`;
    case "dispatched":
      return `${cell} runs a workflow for each item, and so has no dispatches. Give that workflow an exit for ${key}.`;
    case "loses-outcomes":
      return `An item of ${cell} can end in ${list(flaw.outcomes)}, and ${key} alone would not say in which. Leave out :pick.`;
    case "outcome-taken":
      return `Each item of ${key} says under :${OUTCOME_KEY} whether it ended in ${list(flaw.outcomes)}, but ${cell} gives a key of that name itself. Rename that key.`;
  }
}

function ruleFlaw(flaw: RuleFlaw): string {
  if (flaw.kind === "no-outcome") {
    return `No outcome has all of ${list(flaw.keys)}, so this rule applies to none. Write a rule for each outcome, or let this one test transition.`;
  }
  const { form, names, meant } = flaw;
  if (names.length === 0) {
    return `${form} is outside what a rule may use.${/^[^=!<>]+=[^=>]/.test(form) ? " To compare, write ===." : ' "mycelium help rules" lists what it may.'}`;
  }
  return `${form} means nothing in this rule, which can read ${names.join(", ")}.${didYouMean(meant)}`;
}

function typeFlaw(flaw: TypeFlaw): string {
  const sorts = (all: readonly string[]): string => all.map((sort) => `a ${sort}`).join(" or ");
  switch (flaw.kind) {
    case "wrong":
      return `${flaw.subject} is ${sorts(flaw.sorts)}, where ${sorts(flaw.wanted)} is needed.`;
    case "unlike":
      return `${flaw.sides[0]} holds ${sorts(flaw.sorts[0])} and ${flaw.sides[1]} is ${sorts(flaw.sorts[1])}, so they cannot be compared.`;
    case "never":
      return `${flaw.subject} never holds ${printKey(flaw.value)}.${didYouMean(flaw.meant) || (flaw.names.length > 0 ? ` It may hold ${list(flaw.names)}.` : "")}`;
  }
}

function triggerFlaw(flaw: TriggerFlaw, key: string, span: Span): string {
  switch (flaw.kind) {
    case "lacks":
      return `can start a run without ${key}, which the workflow's input requires.`;
    case "undeclared":
      return `gives ${key}, which the workflow's input does not declare.${didYouMean(flaw.meant)}`;
    case "refused":
      return `can give ${describeValue(flaw.value, span)} for ${key}, where the workflow needs ${describeSchema(flaw.wanted, span)}.`;
    case "unproven":
      return `takes ${toldApart(flaw.given, flaw.wanted, span).join(` for ${key}, which is not proven to be `)}, as the workflow needs.`;
  }
}

function readerOf({ role, cell = "" }: Fault & (MissingKey | Misfit | Misbranding)): string {
  if (role === "output")
    return cell === "end" ? "The workflow's output" : `The exit ${printKey(cell)}`;
  return role === "transform" ? `A transform of ${printKey(cell)}` : printKey(cell);
}

function nameOf({ step }: Producer): string {
  return step === undefined ? "the workflow's input" : printKey(step);
}

function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

const MOST_NAMED = 12;

function list(names: readonly string[]): string {
  const rest = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).map(printKey).join(", ") + rest;
}

function route(names: readonly string[]): string {
  const join = (part: readonly string[]): string => part.map(printKey).join(" > ");
  const half = MOST_NAMED / 2;
  if (names.length <= MOST_NAMED) return join(names);
  return `${join(names.slice(0, half))} > … > ${join(names.slice(-half))}`;
}

/** The name that `messageOf` asks about. */
export function suggestionOf(fault: Fault): string | undefined {
  // A missing edge's near name is another edge's label, which may or may not be the slip.
  if (fault.code === "missing-edge") return undefined;
  const flaw = "flaw" in fault ? fault.flaw : fault;
  const holder = "flaw" in flaw ? flaw.flaw : flaw;
  return "meant" in holder && holder.meant !== undefined ? printKey(holder.meant) : undefined;
}
