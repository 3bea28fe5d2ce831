import { existsSync, realpathSync } from "node:fs";
import { resolve, sep } from "node:path";
import { betaZodTool } from "@anthropic-ai/sdk/helpers/beta/zod";
import type { BetaRunnableTool } from "@anthropic-ai/sdk/lib/tools/BetaRunnableTool";
import * as z from "zod";
import { describeVerdict } from "../gate/verdict.js";
import { checksAt, verifyCell } from "../gate/verify.js";
import { fileIn } from "../project/project.js";
import { readText, replaceText } from "../system/text-file.js";
import type { Assignment } from "./agent.js";
import { post } from "./mailbox.js";
import { ASK, NOTE } from "./worker-tools.js";

const LONGEST_READ = 60_000;
const path = z.string().describe("From the project's folder.");

/** All that the built-in agent can do. An error thrown here goes back to the model as the answer. */
export function toolsFor(assignment: Assignment): BetaRunnableTool[] {
  const { context, cell, folder, files, env, mailbox, signal, say } = assignment;
  return [
    betaZodTool({
      name: "read_file",
      description: "Reads a text file of the project.",
      inputSchema: z.object({ path }),
      run: (input) => {
        say(`Read ${input.path}`);
        return read(assignment, resolve(folder, input.path));
      },
    }),
    betaZodTool({
      name: "write_file",
      description: "Replaces the whole text of a file that your brief gives you.",
      inputSchema: z.object({ path, content: z.string() }),
      run: (input) => {
        const target = resolve(folder, input.path);
        if (!files.includes(fileIn(folder, target))) {
          throw new Error(`You may write only ${files.join(" and ")}.`);
        }
        say(`Write ${input.path}`);
        replaceText(target, input.content);
        return "Written.";
      },
    }),
    betaZodTool({
      name: "run_tests",
      description: "Runs the brief's test command: the contract's checks and your tests.",
      inputSchema: z.object({}),
      run: async () => {
        const checkout = { around: context.around, folder, env: context.env, signal };
        const verdict = await verifyCell(cell, checkout, checksAt(cell, env.MYCELIUM_STEP));
        say(`Test: ${verdict.failure?.summary ?? "passes"}`);
        return describeVerdict(verdict);
      },
    }),
    betaZodTool({
      name: "ask",
      description: `${ASK.summary}.`,
      inputSchema: ASK.input,
      run: async (question) => (await post(mailbox, question, signal)).answer ?? "",
    }),
    betaZodTool({
      name: "note",
      description: `${NOTE.summary}.`,
      inputSchema: NOTE.input,
      run: (note) => post(mailbox, note, signal).then(() => "Noted."),
    }),
  ];
}

function read({ context, cell, folder }: Assignment, target: string): string {
  if (!existsSync(target)) throw new Error("There is no such file.");
  const real = realpathSync(target);
  if (!real.startsWith(folder + sep)) throw new Error("That file lies outside the project.");
  const file = fileIn(folder, real);
  const isOwn = Object.values(cell.files).includes(file);
  if (!isOwn && context.cellPaths.has(context.repository.prefix + file)) {
    throw new Error("That file belongs to another cell. Your brief has all that you need.");
  }
  if (context.project.settings.copy.some((copied) => `${file}/`.startsWith(`${copied}/`))) {
    throw new Error("That file is private to this machine.");
  }
  const text = readText(real);
  if (text === undefined) throw new Error("That is a folder.");
  return text.length > LONGEST_READ
    ? `${text.slice(0, LONGEST_READ)}\n[The rest is cut.]`
    : text || "[Empty.]";
}
