import { canBeAccepted } from "../../design/proposal.js";
import { Proposals } from "../../design/store.js";
import { Journal } from "../../journal/journal.js";
import { workflowNamed } from "../../project/selection.js";
import { adviceOn, warningsOn } from "../../status/advice.js";
import type { Status } from "../../status/status-shape.js";
import { readStatus } from "../../status/status.js";
import type { NextStep } from "../../system/refusal.js";
import type { Context, Outcome } from "../command.js";
import { projectFor } from "./targets.js";

export async function status(
  workflow: string | undefined,
  { cwd, warn }: Context,
): Promise<Outcome<Status>> {
  const project = projectFor(workflow, cwd);
  const only = workflow === undefined ? undefined : workflowNamed(project, workflow, cwd);
  const data = await readStatus(project, only);
  warningsOn(data).forEach(warn);
  return { data, next: [...adviceOn(data), ...adviceOnProposals(data)] };
}

function adviceOnProposals({ journal }: Status): NextStep[] {
  const open = new Proposals(new Journal(journal)).all().findLast(canBeAccepted);
  const why = "shows a design that waits for your decision";
  return open ? [{ command: `mycelium proposals ${open.id}`, why }] : [];
}
