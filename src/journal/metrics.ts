import type { EventOf, JournalEvent, Phase, Usage } from "./events.js";
import { MEASURED_PHASES, type MeasuredPhase, type Metrics } from "./metrics-shape.js";
import { PHASE_OF, SECOND } from "./roles.js";
import { spentByAgents } from "./usage.js";

interface Attempt extends Pick<EventOf<"assigned">, "agent" | "model" | "role"> {
  readonly phase: MeasuredPhase;
  readonly contract: string;
  /** False where it follows a refusal of the same work. */
  readonly isFirst: boolean;
  usage?: Usage;
  /** Absent until it is judged. */
  hasPassed?: boolean;
}

interface Account {
  contract: string;
  handoffs: number;
  readonly attempts: Attempt[];
  readonly ms: Map<MeasuredPhase, number>;
  /** The phase that the clock runs for, and when it was last read. */
  clock?: { phase: MeasuredPhase; at: number };
}

/** Adds up how the work on each cell has gone. It listens to a journal. */
export class Meter {
  private readonly accounts = new Map<string, Account>();

  readonly apply = (event: JournalEvent, at: number): void => {
    if (event.type === "started") {
      // A launcher that died is not charged for the time until the next one.
      Object.assign(this.accountOf(event.cell), { contract: event.contract, clock: undefined });
    } else if (event.type === "message") {
      if (event.kind === "handoff" && event.cell) this.accountOf(event.cell).handoffs++;
    } else if (isOfLauncher(event)) {
      advance(this.accountOf(event.cell), event, at);
    }
  };

  /** Over these cells, or over all. */
  read(cells: Iterable<string> = this.accounts.keys()): Metrics {
    const accounts = [...new Set(cells)].flatMap((cell) => this.accounts.get(cell) ?? []);
    const attempts = accounts.flatMap((account) => account.attempts);
    const turns = attempts.filter(({ role }) => role && role !== SECOND);
    return {
      handoffs: sum(accounts.map(({ handoffs }) => handoffs)),
      reverts: { count: refusedIn(turns), of: judgedIn(turns).length },
      phases: MEASURED_PHASES.filter((phase) => accounts.some(({ ms }) => ms.has(phase))).map(
        (phase) => {
          const own = attempts.filter((attempt) => attempt.phase === phase);
          return {
            phase,
            attempts: judgedIn(own).length,
            refused: refusedIn(own),
            seconds: sum(accounts.map(({ ms }) => ms.get(phase) ?? 0)) / 1000,
            usage: spentByAgents(own),
          };
        },
      ),
      agents: byAgent(judgedIn(attempts).filter(({ isFirst }) => isFirst)),
    };
  }

  private accountOf(cell: string): Account {
    const account = this.accounts.get(cell) ?? {
      contract: "",
      handoffs: 0,
      attempts: [],
      ms: new Map(),
    };
    this.accounts.set(cell, account);
    return account;
  }
}

const LAUNCHER_EVENTS = ["assigned", "phase", "usage", "judged", "ended"] as const;
type LauncherEvent = EventOf<(typeof LAUNCHER_EVENTS)[number]>;

function isOfLauncher(event: JournalEvent): event is LauncherEvent {
  return LAUNCHER_EVENTS.some((type) => type === event.type);
}

function advance(account: Account, event: LauncherEvent, at: number): void {
  const { attempts, ms, clock, contract } = account;
  if (clock) {
    ms.set(clock.phase, (ms.get(clock.phase) ?? 0) + Math.max(0, at - clock.at));
    clock.at = at;
  }
  const latest = attempts.at(-1);
  switch (event.type) {
    case "assigned": {
      const { agent, model, role, attempt } = event;
      const before = judgedIn(attempts).at(-1);
      const isRetry =
        before?.hasPassed === false && before.role === role && before.contract === contract;
      const phase = role === SECOND ? "cross-check" : role ? PHASE_OF[role] : "write";
      const isAfterSecond = latest?.role === SECOND && latest.contract === contract;
      const isFirst = attempt === 1 && !isRetry && role !== SECOND && !isAfterSecond;
      attempts.push({ agent, model, role, phase, contract, isFirst });
      if (!ms.has(phase)) ms.set(phase, 0);
      return;
    }
    case "phase": {
      const timed: Partial<Record<Phase, MeasuredPhase>> = {
        agent: latest?.phase,
        waiting: latest?.phase,
        gate: "gate",
        merging: "merge",
      };
      const phase = timed[event.phase];
      account.clock = phase && { phase, at };
      return;
    }
    case "usage":
      if (latest) latest.usage = event.usage;
      return;
    case "judged":
      // Only the first verdict is on the worker. A later one is on the whole cell, or after a review.
      if (latest) latest.hasPassed ??= event.failure === undefined;
      return;
    case "ended":
      account.clock = undefined;
  }
}

function byAgent(firsts: readonly Attempt[]): Metrics["agents"] {
  const rows = new Map<string, Metrics["agents"][number]>();
  for (const { agent, model, hasPassed } of firsts) {
    const key = JSON.stringify([agent, model]);
    const row = rows.get(key) ?? { agent, model, firstAttempts: 0, passed: 0 };
    row.firstAttempts++;
    if (hasPassed) row.passed++;
    rows.set(key, row);
  }
  return [...rows.values()].sort((one, other) => other.firstAttempts - one.firstAttempts);
}

function judgedIn(attempts: readonly Attempt[]): Attempt[] {
  return attempts.filter(({ hasPassed }) => hasPassed !== undefined);
}

function refusedIn(attempts: readonly Attempt[]): number {
  return attempts.filter(({ hasPassed }) => hasPassed === false).length;
}

function sum(amounts: readonly number[]): number {
  return amounts.reduce((total, amount) => total + amount, 0);
}
