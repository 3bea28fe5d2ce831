import type { Journal } from "../journal/journal.js";
import { describeSpending, spendingOf } from "../journal/usage.js";
import { ASKING, workingStatus } from "../status/status.js";

/** Gives, each time it is called, a line for each of these cells that is at work, and their sum. */
export function progressTableOf(journal: Journal, cells: ReadonlySet<string>): () => string[] {
  const earlier = new Set(journal.read().allJobs());
  const startedAt = Date.now();
  return () => {
    const ledger = journal.read();
    const jobs = ledger.allJobs().filter((job) => cells.has(job.start.cell) && !earlier.has(job));
    const live = jobs.filter((job) => ledger.isLive(job));
    const active = live.filter(({ phase }) => phase !== "queued");
    // While only people are at work there is nothing to follow, and they may want to select text.
    if (live.every(({ phase }) => phase === "waiting")) return [];

    const spentOn = (some: typeof jobs): string => {
      const attempts = some.flatMap(({ start }) =>
        ledger.attemptsAt(start.cell).filter((one) => one.start === start),
      );
      return describeSpending(spendingOf(attempts.flatMap(({ usage }) => usage ?? [])));
    };
    const width = Math.max(0, ...active.map(({ start }) => start.cell.length));
    const rows = active.map((job) => {
      const [question] = ledger.mail.openQuestionsOf(job.start.cell);
      const reason = question ? `${ASKING} to ${question.id}` : workingStatus(job).reason;
      return parts(`◐ ${job.start.cell.padEnd(width)}  ${reason}`, spentOn([job]));
    });
    const merged = jobs.filter(({ end }) => end?.result === "merged").length;
    const done = jobs.some(({ start }) => start.baseline) ? "verified" : "merged";
    const counts = Object.entries({
      "at work": active.length,
      queued: live.length - active.length,
      [`not ${done}`]: jobs.length - live.length - merged,
    }).flatMap(([words, count]) => (count > 0 ? `${count} ${words}` : []));
    const sum = [`${merged}/${jobs.length} ${done}`, ...counts].join(", ");
    return ["", ...rows, parts(sum, spentOn(jobs), clock(Date.now() - startedAt))];
  };
}

function parts(...texts: string[]): string {
  return texts.filter(Boolean).join(" · ");
}

function clock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
