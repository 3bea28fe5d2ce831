import * as z from "zod";
import { Refusal } from "../project/refusal.js";
import { idWord } from "../project/shell-word.js";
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

  async run(input, { cwd }) {
    const { projectAt } = await import("../project/project.js");
    const { cellNamed } = await import("../authoring/selection.js");
    const { requireRepository } = await import("../project/git/repository.js");
    const { journalOf } = await import("../project/journal/journal.js");
    const project = projectAt(cwd);
    const { id } = cellNamed(project, input.cell);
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
    return { data: { cell: id } };
  },

  describe: ({ cell }) => `${cell} goes to the gate. The verdict appears where it was launched.`,
});
