/** The resources that a run brings along. They stay the caller's: nothing here opens or closes one. */
import { nearMiss } from "../../syntax/near-miss.js";
import { inQuotes } from "../../syntax/spelling.js";
import { own, put } from "../data.js";
import type { CompileProblem } from "../errors.js";
import type { Plan } from "../steps/plan.js";
import { stepsWithin } from "../steps/planner.js";
import type { ResourceDefinition } from "../types.js";
import { isTransaction, Resources } from "./resources.js";
import { inOpeningOrder, needsOf, withAdvice } from "./supplies.js";

type Definitions = Readonly<Record<string, ResourceDefinition>>;

/** The `open` of a resource that has no definition. A run that does not bring it never begins. */
function awaited(): never {
  throw new Error("it is not supplied");
}

/** The definitions, with one more for each resource that they leave to the runs. */
export function withAwaited(
  plan: Plan,
  definitions: Readonly<Record<string, Partial<ResourceDefinition>>> = {},
): Definitions {
  const all = { ...definitions };
  const needed = new Set(needsOf(plan).resources.keys());
  for (const name of needed) {
    const definition = own(definitions, name) as Partial<ResourceDefinition> | undefined;
    if (definition === undefined || (definition.savepoint && !definition.open)) {
      put(all, name, { ...definition, lifetime: "run", open: awaited });
    } else if (definition.lifetime === "run") definition.needs?.forEach((it) => needed.add(it));
  }
  // What is still amiss in one is found when the workflow is bound.
  return all as Definitions;
}

/** Gives each run the defined resources, with those that it brings in their places. */
export class RunResources {
  private readonly required: Map<string, string>;
  private readonly awaitsNone: boolean;

  constructor(
    private readonly plan: Plan,
    private readonly definitions: Definitions,
    private readonly defined: Resources,
  ) {
    this.required = needsOf(plan).resources;
    this.awaitsNone = !Object.keys(definitions).some((it) => defined.named(it)?.open === awaited);
  }

  /** Or else the reason why the run cannot begin. */
  with(given: object | undefined): Resources | string {
    if (!given && this.awaitsNone) return this.defined;
    const all = { ...this.definitions };
    for (const [name, value] of Object.entries(given ?? {})) {
      if (value !== undefined) put(all, name, borrowed(value, this.defined.named(name)));
    }
    const outliving: CompileProblem[] = [];
    const ordered = inOpeningOrder(this.required, all, outliving);
    const unused = (): string[] => Object.keys(all).filter((it) => !this.defined.named(it));
    const reasons = [
      ...ordered.flatMap(([name, it]) => (it.open === awaited ? this.lack(name, unused()) : [])),
      ...outliving.map(({ name, message }) => {
        return `${message} Give the run ${inQuotes(name)} too, or define it with the lifetime "run".`;
      }),
    ];
    return reasons.length > 0 ? reasons.join(" ") : new Resources(ordered, this.defined);
  }

  private lack(name: string, unused: readonly string[]): string {
    const user = this.required.get(name) ?? "another resource";
    const slip = nearMiss(name, unused);
    const message =
      `The resource ${inQuotes(name)}, which ${user} needs, is not supplied. ` +
      `Define it for compile, or give it to the run under "resources".` +
      (slip === undefined ? "" : ` Is ${inQuotes(slip)} meant to be it?`);
    return withAdvice({ kind: "resource", name, message }, stepsWithin(this.plan)).message;
  }
}

/** A value in place of a transaction is one too, so a run with half a step in it fails. */
function borrowed(value: unknown, replaced: ResourceDefinition | undefined): ResourceDefinition {
  const plain = { lifetime: "run", open: () => value };
  if (!replaced || !isTransaction(replaced)) return plain;
  const savepoint = replaced.savepoint?.bind(replaced);
  return { ...plain, savepoint, close: (_value, _outcome) => undefined };
}
