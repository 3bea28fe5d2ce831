import { existsSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import * as z from "zod";
import { adoptionOf } from "../design/adopt/adopt.js";
import { parseImpl } from "../manifest/read-impl.js";
import { fileIn, projectAt } from "../project/project.js";
import { provides } from "../project/source/resource-declarations.js";
import { surroundingsOf } from "../project/surroundings.js";
import { formatFiles } from "../scaffold/formatter.js";
import { listed } from "../syntax/words.js";
import { refuseEscapes } from "../system/boundary.js";
import { fileAction } from "../system/file-action.js";
import { Refusal } from "../system/refusal.js";
import { rewriteText } from "../system/rewrite-text.js";
import { idWord } from "../system/shell-word.js";
import { createText, readText } from "../system/text-file.js";
import { defineCommand } from "./command.js";
import { scaffold } from "./scaffold.js";

export const adopt = defineCommand({
  name: "adopt",
  title: "Adopt a Function",
  summary: "Put a function that you have under a contract, which is inferred from its signature",
  input: z.object({
    function: z
      .string()
      .describe("a file and its export, such as src/articles/queries.ts#findArticle"),
    id: z
      .string()
      .min(1)
      .optional()
      .describe("the cell's id; by default, from the folder and the function"),
  }),
  positionals: ["function"],
  examples: ["mycelium adopt src/articles/queries.ts#findArticle"],
  data: z.object({
    cell: z.string(),
    workflow: z.string(),
    manifest: z.string(),
    files: z.array(z.object({ file: z.string(), action: fileAction })),
  }),
  needsTrust: true,

  async run({ function: wish, id }, context) {
    const { cwd, warn } = context;
    const named = parseImpl(wish);
    if (!named)
      throw new Refusal(
        "usage",
        `${wish} names no function. Write it as src/articles/queries.ts#findArticle.`,
      );
    const project = projectAt(cwd);
    const { root, settings } = project;
    const isFromRoot =
      !existsSync(resolve(cwd, named.file)) && existsSync(resolve(root, named.file));
    const file = fileIn(root, resolve(isFromRoot ? root : cwd, named.file));
    const { texts, needs, warnings, ...made } = adoptionOf(project, { ...named, file, id });
    const unfaked = needs.filter((name) => !provides(surroundingsOf(project).fakes, name));

    refuseEscapes(root, [...texts.keys()]);
    const before = new Map([...texts.keys()].map((it) => [it, readText(join(root, it))]));
    put(root, texts);
    const undo = (): void => put(root, before);
    const scaffolded = await (async () => scaffold.run({ target: made.cell }, context))().catch(
      (error: unknown) => {
        undo();
        throw error;
      },
    );
    const faults = (scaffolded.findings ?? []).filter(({ severity }) => severity === "error");
    if (faults[0]) {
      undo();
      throw new Refusal("usage", `${wish} cannot be put under a contract: ${faults[0].message}`);
    }
    const isNew = (it: string): boolean => before.get(it) === undefined;
    formatFiles(root, [...texts.keys()].filter(isNew));
    warnings.forEach(warn);
    const files = [
      ...[...texts.keys()].map(
        (it) => ({ file: it, action: isNew(it) ? "created" : "updated" }) as const,
      ),
      ...scaffolded.data.files
        .filter(({ action }) => action !== "kept")
        .map(({ file, action }) => ({ file, action })),
    ];
    const fake = `first write a fake of ${listed(unfaked)} in ${settings.paths.fakes}: without one, the gate cannot get into the function`;
    const next = [
      ...(unfaked.length > 0 ? [{ command: "mycelium help existing-code", why: fake }] : []),
      {
        command: `mycelium test ${idWord(made.cell)}`,
        why: "has the gate try it on a thousand inputs",
      },
      {
        command: `mycelium evidence ${idWord(made.cell)}`,
        why: "asks about what nobody has vouched for",
      },
    ];
    return { data: { ...made, files }, next };
  },

  describe: ({ cell, files }) =>
    [
      ...files.map(({ file, action }) => `${action} ${file}`),
      `The function is now the cell ${cell}. Its file is as it was.`,
    ].join("\n"),
});

/** Gives each file this text. With none, the file goes. */
function put(root: string, texts: ReadonlyMap<string, string | undefined>): void {
  for (const [file, text] of texts) {
    const path = join(root, file);
    if (text === undefined) rmSync(path, { force: true });
    else if (!createText(path, text)) rewriteText(path, () => text);
  }
}
