import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { marksFor, savedVersionOf } from "../gate/old-code.js";
import { distinctCells, refuseClashes } from "../project/selection.js";
import { removeLeftoverContracts } from "../scaffold/leftover-contracts.js";
import { scaffold as scaffoldCells } from "../scaffold/scaffold.js";
import { hasTypes, leftoverTypesOf, scaffoldTypes } from "../scaffold/workflow-types.js";
import { fileAction } from "../system/file-action.js";
import { idWord } from "../system/shell-word.js";
import { defineCommand } from "./command.js";
import { resolveFreshTargets } from "./shared/targets.js";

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

  async run({ target }, context) {
    const { project, choices, named, errors } = await resolveFreshTargets(
      target === undefined ? [] : [target],
      context,
    );
    if (errors.length > 0) return { data: { files: [] }, findings: errors };
    refuseClashes(project);
    const cells = distinctCells(choices);
    const marks = await marksFor(project, cells, await savedVersionOf(project));
    const workflows = new Set([...choices.map(({ workflow }) => workflow), ...named]);
    const typed = [...workflows].filter((workflow) => hasTypes(project, workflow));
    const files = [...scaffoldCells(project, cells, marks), ...scaffoldTypes(project, typed)];
    for (const file of target === undefined ? leftoverTypesOf(project) : []) {
      rmSync(join(project.root, file));
      files.push({ file, role: "types", action: "removed" });
    }
    if (target === undefined) files.push(...removeLeftoverContracts(project));
    const work = ["mycelium work", ...(target === undefined ? [] : [idWord(target)]), "--commit"];
    const hasWritten = choices.length > 0 && files.some(({ action }) => action !== "kept");
    const why = "commits these files, and builds the cells";
    const blanks = files
      .filter(
        ({ role, action }) => (role === "resources" || role === "fakes") && action === "created",
      )
      .map(({ file }) => file);
    const next = hasWritten ? [{ command: work.join(" "), why }] : [];
    if (blanks.length > 0) {
      const why = `first fill in ${blanks.join(" and ")}: workers know a resource only from there`;
      next.unshift({ command: "mycelium help cells", why });
    }
    return { data: { files }, next };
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
