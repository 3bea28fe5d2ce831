import * as z from "zod";
import { SPELLINGS } from "../syntax/spelling.js";
import { fileAction } from "../system/file-action.js";
import { defineCommand } from "./command.js";

export const init = defineCommand({
  name: "init",
  title: "Set Up This Folder",
  summary:
    "Set this folder up, with a first workflow and a protocol for agents; none of your text is overwritten",
  input: z.object({
    empty: z.boolean().optional().describe("leave out the first workflow"),
    format: z.enum(SPELLINGS).optional().describe("the first workflow's spelling; by default, EDN"),
  }),
  positionals: [],
  examples: ["mycelium init", "mycelium init --format yaml"],
  data: z.object({
    files: z.array(z.object({ file: z.string(), action: fileAction })),
  }),
  needsTrust: true,

  run: async (input, { cwd }) => (await import("./actions/init.js")).init(input, cwd),

  describe: ({ files }) => files.map(({ file, action }) => `${action.padEnd(8)}${file}`).join("\n"),
});
