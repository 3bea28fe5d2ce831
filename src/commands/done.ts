import * as z from "zod";
import { requireRepository } from "../git/repository.js";
import { journalOf } from "../journal/journal.js";
import { tasksOf } from "../journal/tasks/task.js";
import { projectAt } from "../project/project.js";
import { cellNamed } from "../project/selection.js";
import { Refusal } from "../system/refusal.js";
import { idWord } from "../system/shell-word.js";
import { defineCommand } from "./command.js";

export const done = defineCommand({
  name: "done",
  title: "I Am Done: Verify My Cell",
  summary: "Say that the cell you are writing yourself is ready for the gate",
  input: z.object({ cell: z.string().describe("the cell's id") }),
  positionals: ["cell"],
  examples: ["mycelium done auth/parse-request"],
  data: z.object({ cell: z.string() }),
  needsTrust: true,
  duration: "varies",

  async run({ cell: name }, { cwd }) {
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
    const isInBackground = tasksOf(project.root).some(({ task }) => task.isRunning());
    const next = isInBackground ? [{ command: "mycelium wait", why: "gives the verdict" }] : [];
    return { data: { cell: id }, next };
  },

  describe: ({ cell }) => `${cell} goes to the gate. The verdict appears where it was launched.`,
});
