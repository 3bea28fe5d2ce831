import * as z from "zod";
import { idWord } from "../project/shell-word.js";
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
        action: z.enum(["created", "updated", "kept"]),
      }),
    ),
  }),
  needsTrust: true,

  async run({ target }, { cwd }) {
    const { resolveTargets } = await import("./targets.js");
    const { distinctCells, refuseClashes } = await import("../authoring/selection.js");
    const authoring = await import("../authoring/scaffold/scaffold.js");
    const { project, choices, errors } = resolveTargets(target === undefined ? [] : [target], cwd);
    if (errors.length > 0) return { data: { files: [] }, findings: errors };
    refuseClashes(project);
    const { scaffoldTypes } = await import("../authoring/scaffold/workflow-types.js");
    const typed = choices.filter(({ cell }) => !cell.language).map(({ workflow }) => workflow);
    const files = [
      ...authoring.scaffold(project, distinctCells(choices)),
      ...scaffoldTypes(project, [...new Set(typed)]),
    ];
    const work = ["mycelium work", ...(target === undefined ? [] : [idWord(target)]), "--commit"];
    const hasWritten = files.some(({ action }) => action !== "kept");
    const why = "commits these files, and builds the cells";
    return { data: { files }, next: hasWritten ? [{ command: work.join(" "), why }] : [] };
  },

  describe({ files }) {
    const written = files.filter(({ action }) => action !== "kept");
    const kept = files.length - written.length;
    const lines = written.map(({ file, action }) => `${action} ${file}`);
    if (written.length === 0)
      return kept === 0 ? "Nothing was written." : "Every file is there and up to date.";
    return [...lines, ...(kept > 0 ? [`kept    ${kept} as they were`] : [])].join("\n");
  },
});
