import { inQuotes } from "../../syntax/spelling.js";
import { messageOf, type Data } from "../data.js";
import { templateOf } from "../steps/items.js";
import type { StepPlan } from "../steps/plan.js";
import { stepsIn } from "../steps/planner.js";
import type { ResourceDefinition, RunStatus } from "../types.js";

/** A resource did not open or close. */
export class ResourceError extends Error {
  constructor(name: string, verb: "open" | "close", cause: unknown) {
    super(`The resource ${inQuotes(name)} did not ${verb}: ${messageOf(cause)}`, { cause });
  }
}

export interface Lease {
  readonly values: ReadonlyMap<string, unknown>;
  /** Closes every resource of the run. Throws the first ResourceError, after the last has closed. */
  release(outcome: RunStatus, onCommit?: OnCommit): Promise<void>;
}

/** Is told of each resource that has closed as anything but "failed". */
type OnCommit = (name: string) => Promise<void>;

const NO_RESOURCES: Lease = { values: new Map(), release: () => Promise.resolve() };

type Named = readonly [name: string, definition: ResourceDefinition];

/** Workflows that are compiled with the same definition share what it opens for the process. */
const shared = new WeakMap<
  ResourceDefinition,
  { value: Promise<unknown>; users: Set<Resources> }
>();

/** The resources of one compiled workflow. */
export class Resources {
  private readonly perRun: readonly Named[];
  private readonly transactions = new Map<StepPlan, readonly string[]>();
  readonly hasTransactions: boolean;
  /** Where no resource lives for a run, one lease serves them all. */
  standingLease: Lease | undefined;

  /** In the order in which they open. For those of a single run, the `owner` closes what outlives it. */
  constructor(
    private readonly definitions: readonly Named[],
    private readonly owner?: Resources,
  ) {
    this.perRun = definitions.filter(([, { lifetime }]) => lifetime === "run");
    this.hasTransactions = definitions.some(([, definition]) => isTransaction(definition));
    if (definitions.length === 0) this.standingLease = NO_RESOURCES;
  }

  named(name: string): ResourceDefinition | undefined {
    return this.definitions.find(([own]) => own === name)?.[1];
  }

  /** Whether the run has brought this one along, so that its caller closes it. */
  isBrought(name: string): boolean {
    return this.owner !== undefined && this.owner.named(name) !== this.named(name);
  }

  /** Those that a step's cells can reach, through what their resources need too. */
  transactionsOf(placed: StepPlan): readonly string[] {
    const plan = templateOf(placed);
    let names = this.transactions.get(plan);
    if (names) return names;
    const required = stepsIn(plan).flatMap(({ step }) =>
      step.kind === "cell" ? step.cell.requires : [],
    );
    const reached = new Set(required.map(({ name }) => name));
    for (const name of reached) this.named(name)?.needs?.forEach((needed) => reached.add(needed));
    names = this.perRun.flatMap(([name, definition]) =>
      reached.has(name) && isTransaction(definition) ? [name] : [],
    );
    this.transactions.set(plan, names);
    return names;
  }

  async lease(): Promise<Lease> {
    const values = new Map<string, unknown>();
    const release: Lease["release"] = (outcome, onCommit) => {
      const opened = this.perRun.filter(([name]) => values.has(name));
      return closeInReverse(opened, outcome, (name) => Promise.resolve(values.get(name)), onCommit);
    };
    for (const [name, definition] of this.definitions) {
      try {
        values.set(name, await this.open(definition, values));
      } catch (cause) {
        // The failure to open is the one worth telling.
        await release("failed").catch(() => undefined);
        throw new ResourceError(name, "open", cause);
      }
    }
    const lease = { values, release };
    const isLasting = ([, definition]: Named): boolean =>
      shared.get(definition)?.users.has(this) === true;
    if (this.definitions.every(isLasting)) this.standingLease = lease;
    return lease;
  }

  /** Closes the process's resources that no other workflow uses. */
  async close(): Promise<void> {
    if (this.standingLease !== NO_RESOURCES) this.standingLease = undefined;
    const values = new Map<string, Promise<unknown>>();
    for (const [name, definition] of this.definitions) {
      const entry = shared.get(definition);
      if (!entry?.users.delete(this) || entry.users.size > 0) continue;
      shared.delete(definition);
      values.set(name, entry.value);
    }
    const unused = this.definitions.filter(([name]) => values.has(name));
    await closeInReverse(unused, "completed", (name) => Promise.resolve(values.get(name)));
  }

  private open(definition: ResourceDefinition, values: Map<string, unknown>): Promise<unknown> {
    const open = async (): Promise<unknown> => {
      const { needs = [] } = definition;
      const needed: Data = Object.fromEntries(needs.map((name) => [name, values.get(name)]));
      return await definition.open(needed as never);
    };
    if (definition.lifetime === "run") return open();
    let entry = shared.get(definition);
    if (!entry) {
      entry = { value: open(), users: new Set() };
      shared.set(definition, entry);
      // The next run tries again.
      entry.value.catch(() => shared.delete(definition));
    }
    entry.users.add(this.owner ?? this);
    return entry.value;
  }
}

/** A function's `length` leaves out a parameter with a default, a rest, and what a wrapper hands on. */
const UNCOUNTED_PARAMETERS = /^[^(=]*\([^)]*(=|\.\.\.)|\barguments\b|\[native code\]/;

/** A `close` that is not told how the run ended cannot roll back, so what a cell did there stands. */
export function isTransaction(definition: ResourceDefinition): boolean {
  if (definition.savepoint) return true;
  if (definition.lifetime !== "run" || !definition.close) return false;
  if (definition.close.length >= 2) return true;
  return UNCOUNTED_PARAMETERS.test(definition.close.toString());
}

/** Once one fails to close, as when a commit is refused, the rest are told that the run failed. */
async function closeInReverse(
  resources: readonly Named[],
  outcome: RunStatus,
  valueOf: (name: string) => Promise<unknown>,
  onCommit?: OnCommit,
): Promise<void> {
  let first: ResourceError | undefined;
  for (const [name, definition] of resources.toReversed()) {
    const told = first && definition.lifetime === "run" ? "failed" : outcome;
    try {
      await definition.close?.(await valueOf(name), told);
      if (told !== "failed" && isTransaction(definition)) await onCommit?.(name);
    } catch (cause) {
      first ??= new ResourceError(name, "close", cause);
    }
  }
  if (first) throw first;
}
