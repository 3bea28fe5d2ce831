// The answer to a program that asks whether it may call a tool. Nobody is there to allow more.
import type {
  PermissionOption,
  RequestPermissionOutcome,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import * as z from "zod";
import { idWord } from "../../system/shell-word.js";
import { SERVER_NAME } from "../program.js";
import type { Rights } from "../rights.js";

/** The protocol leaves a tool's input open. These are the names that programs use. */
const text = z.string().optional().catch(undefined);
const inputSchema = z
  .object({
    command: z.union([z.string(), z.array(z.string())]).optional(),
    path: text,
    file_path: text,
    filePath: text,
  })
  .catch({});

/** As in "mcp__mycelium-cell__test" and "mycelium-cell/test". */
const CELLS_TOOL = new RegExp(
  `^(Tool: |mcp[_.]+)?${SERVER_NAME.replace("-", "[-_]")}[_./:]+(test|ask|note)$`,
);
/** Gemini CLI names the server apart from the title. */
const ofCellsServer = z.object({
  "gemini-cli": z.object({ mcp: z.object({ server_name: z.literal(SERVER_NAME) }) }),
});

/** `cell` is a worker's, whose tools and test command are allowed too. */
export function whyDenied(call: ToolCallUpdate, rights: Rights, cell?: string): string | undefined {
  const paths = pathsOf(call);
  const firstOf = (whyNot: Rights["whyNotRead"]): string | undefined =>
    paths.map(whyNot).find((why) => why !== undefined);
  const hasDiff = call.content?.some(({ type }) => type === "diff");
  switch (hasDiff ? "edit" : call.kind) {
    case "edit":
    case "delete":
    case "move":
      return paths.length === 0 ? "It does not say which file." : firstOf(rights.whyNotWrite);
    case "read":
    case "search":
      return firstOf(rights.whyNotRead);
    case "think":
      return undefined;
    default:
      if (cell === undefined) return "Only files may be read and edited.";
      return isCellsOwn(call, cell) ? undefined : 'Only "mycelium test" may be run.';
  }
}

/** Never "always", after which the program would not ask again, or would change its settings. */
export function outcomeOf(
  options: readonly PermissionOption[],
  isAllowed: boolean,
): RequestPermissionOutcome {
  const once = (kind: PermissionOption["kind"]): PermissionOption | undefined =>
    options.find((option) => option.kind === kind);
  const option = (isAllowed ? once("allow_once") : undefined) ?? once("reject_once");
  return option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" };
}

export function pathsOf({ locations, content, rawInput }: ToolCallUpdate): string[] {
  const { path, file_path, filePath } = inputSchema.parse(rawInput);
  const diffs = content?.filter((part) => part.type === "diff") ?? [];
  const shown = [...(locations ?? []), ...diffs].map((one) => one.path);
  return [...new Set([...shown, path, file_path, filePath])].filter((one) => one !== undefined);
}

function isCellsOwn({ kind, name, title, rawInput, _meta }: ToolCallUpdate, cell: string): boolean {
  if (ofCellsServer.safeParse(_meta).success) return true;
  const { command } = inputSchema.parse(rawInput);
  if (command === undefined && [name, title].some((one) => CELLS_TOOL.test(one ?? ""))) return true;
  const line = Array.isArray(command) ? lineOf(command) : (command ?? title ?? "");
  // But for the cell's id, which may need quotes, it has nothing that a shell would act on.
  const plain = line.trim().replace(` ${idWord(cell)}`, "");
  return kind === "execute" && /^mycelium test( [\w./:=-]+)*( 2>&1)?$/.test(plain);
}

function lineOf(words: readonly string[]): string {
  return words.join(" ").replace(/^(\/usr)?(\/bin\/)?(ba|z)?sh -l?c /, "");
}
