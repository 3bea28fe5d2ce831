/** A workflow's exits are the outcomes of its per-transition output. An edge takes one as `end/name`. */
import type { MapSchema } from "../schema/schema.js";
import type { Mention, Step, Workflow } from "./workflow.js";

const PREFIX = "end/";

export function targetOfExit(exit: string): string {
  return PREFIX + exit;
}

/** The exit that a target names, whether or not it is declared. A step of that name comes first. */
export function exitNamedBy(target: string, { steps }: Workflow): string | undefined {
  return target.startsWith(PREFIX) && !steps.has(target) ? target.slice(PREFIX.length) : undefined;
}

/** The output of each declared exit, by the target that takes it. */
export function exitTargetsOf({ outcomes, steps }: Workflow): Map<string, MapSchema> {
  const all = [...(outcomes ?? [])].map(([exit, keys]) => [targetOfExit(exit), keys] as const);
  return new Map(all.filter(([target]) => !steps.has(target)));
}

/** Whether a run that gets there has completed. */
export function isEnd(target: string, workflow: Workflow): boolean {
  const exit = exitNamedBy(target, workflow);
  return exit === undefined ? target === "end" : workflow.outcomes?.has(exit) === true;
}

export function targetsOf({ edges, onError }: Step): Mention[] {
  const targets = edges.map(({ target }) => target);
  return onError ? [...targets, onError] : targets;
}

const named = new WeakMap<Workflow, ReadonlySet<string>>();

/** The exits that some edge takes by name. */
export function namedExitsOf(workflow: Workflow): ReadonlySet<string> {
  let exits = named.get(workflow);
  if (!exits) {
    const targets = [...workflow.steps.values()].flatMap(targetsOf);
    exits = new Set(targets.flatMap(({ name }) => exitNamedBy(name, workflow) ?? []));
    named.set(workflow, exits);
  }
  return exits;
}

/**
 * A plain `end` takes the exit that its label names. Where that is none, it takes the first of these
 * that the data fits: those that no edge names, and the more keys one requires, the earlier.
 */
export function exitsOfPlainEnd(workflow: Workflow): [string, MapSchema][] {
  const required = ({ entries }: MapSchema): number => entries.filter((it) => !it.optional).length;
  return [...(workflow.outcomes ?? [])]
    .filter(([exit]) => !namedExitsOf(workflow).has(exit))
    .sort(([, a], [, b]) => required(b) - required(a));
}
