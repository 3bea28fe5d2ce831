import * as z from "zod";
import { fileAction } from "../system/file-action.js";
import { defineCommand } from "./command.js";

export const scaffold = defineCommand({
  name: "scaffold",
  title: "Scaffold",
  summary: "Write each cell's typed contract, a stub and a failing test",
  input: z.object({
    target: z.string().optional().describe("a workflow or a cell; by default, every workflow"),
  }),
  positionals: ["target"],
  examples: ["mycelium scaffold checkout", "mycelium scaffold auth/parse-request"],
  data: z.object({
    files: z.array(
      z.object({
        file: z.string(),
        cell: z.string().optional(),
        role: z.enum(["contract", "source", "test", "resources", "fakes", "types"]),
        action: fileAction,
      }),
    ),
  }),
  needsTrust: true,

  run: async ({ target }, { cwd }) => (await import("./actions/scaffold.js")).scaffold(target, cwd),

  describe({ files }) {
    const written = files.filter(({ action }) => action !== "kept");
    const kept = files.length - written.length;
    const lines = written.map(({ file, action }) => `${action} ${file}`);
    if (written.length === 0)
      return kept === 0 ? "Nothing was written." : "Every file is there and up to date.";
    return [...lines, ...(kept > 0 ? [`kept    ${kept} as they were`] : [])].join("\n");
  },
});
