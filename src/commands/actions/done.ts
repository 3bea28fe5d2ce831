import { requireRepository } from "../../git/repository.js";
import { journalOf } from "../../journal/journal.js";
import { tasksAround } from "../../journal/tasks/task.js";
import { projectAt } from "../../project/project.js";
import { cellNamed } from "../../project/selection.js";
import { Refusal } from "../../system/refusal.js";
import { idWord } from "../../system/shell-word.js";
import type { Outcome } from "../command.js";

export async function done(name: string, cwd: string): Promise<Outcome<{ cell: string }>> {
  const project = projectAt(cwd);
  const { id } = cellNamed(project, name);
  const journal = journalOf(project.root, await requireRepository(project.root));
  const ledger = journal.read();
  const job = ledger.jobOf(id);
  if (!job || !ledger.isLive(job) || job.phase !== "waiting") {
    const command = `mycelium work ${idWord(id)} --agent me`;
    throw new Refusal(
      "not-waiting",
      `Nothing is waiting for your word on ${id}: launch it with the agent "me" first.`,
      [{ command, why: "carries on from any edits that are in its worktree" }],
    );
  }
  journal.append({ type: "done", cell: id });
  const isInBackground = tasksAround(cwd).some(({ task }) => task.isRunning());
  const next = isInBackground ? [{ command: "mycelium wait", why: "gives the verdict" }] : [];
  return { data: { cell: id }, next };
}
