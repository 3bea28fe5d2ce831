import * as z from "zod";
import { defineCommand } from "./command.js";

export const init = defineCommand({
  name: "init",
  title: "Set Up This Folder",
  summary: "Set this folder up, with a first workflow; nothing is overwritten",
  input: z.object({}),
  positionals: [],
  examples: ["mycelium init"],
  data: z.object({
    files: z.array(z.object({ file: z.string(), action: z.enum(["created", "updated", "kept"]) })),
  }),
  needsTrust: true,

  async run(_input, { cwd }) {
    const { initialise } = await import("../authoring/init.js");
    return {
      data: { files: initialise(cwd) },
      next: [{ command: "mycelium status", why: "shows the cells that there are to build" }],
    };
  },

  describe: ({ files }) => files.map(({ file, action }) => `${action.padEnd(8)}${file}`).join("\n"),
});
