import { findRepository } from "../../git/repository.js";
import { Journal, journalOf } from "../../journal/journal.js";
import type { Metrics } from "../../journal/metrics-shape.js";
import { Meter } from "../../journal/metrics.js";
import type { Context, Outcome } from "../command.js";
import { projectFor, resolveTargets } from "./targets.js";

export async function metrics(
  target: string | undefined,
  { cwd }: Context,
): Promise<Outcome<Metrics>> {
  const { root } = projectFor(target, cwd);
  const choices = target === undefined ? undefined : resolveTargets([target], cwd).choices;
  const meter = new Meter();
  new Journal(journalOf(root, await findRepository(root)).file, meter.apply).read();
  const data = meter.read(choices?.map(({ cell }) => cell.id));
  const next =
    data.phases.length === 0
      ? { command: "mycelium work", why: "builds the cells that do not pass yet" }
      : { command: "mycelium status", why: "shows where each cell stands" };
  return { data, next: [next] };
}
