import * as z from "zod";
import { installCommand } from "../project/package-manager.js";
import { openProject } from "../project/project.js";
import { initialise } from "../scaffold/init.js";
import { adviceOn } from "../status/advice.js";
import { readStatus } from "../status/status.js";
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

  async run(options, { cwd }) {
    const files = initialise(cwd, options);
    const next = adviceOn(await readStatus(openProject(cwd)));
    if (files.some(({ file, action }) => file === "package.json" && action !== "kept")) {
      next.push({
        command: installCommand(cwd),
        why: "optional: with TypeScript, the gate checks types too",
      });
    }
    return { data: { files }, next };
  },

  describe: ({ files }) => files.map(({ file, action }) => `${action.padEnd(8)}${file}`).join("\n"),
});
