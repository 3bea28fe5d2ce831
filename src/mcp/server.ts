import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import packageJson from "../../package.json" with { type: "json" };
import { COMMANDS } from "../commands/all.js";
import type { Command } from "../commands/command.js";
import { toolsOfCell } from "../commands/worker-tools.js";
import { call, type Place } from "./call.js";
import { inputSchemaOf, resultSchemaOf } from "./schemas.js";

const INSTRUCTIONS = `Mycelium builds an application as a graph of small cells, whose contracts stand in manifests. \
You are its conductor: you edit manifests and never read or write a cell's code. Workers do that, and a gate verifies it.
Call status first. Every result has "next": command lines with their reasons. Each is a tool here, so \
"mycelium work checkout --commit" is work with {"targets": ["checkout"], "commit": true}.
The usual way is read, edit, work, wait, land. Long work answers with task.id, and wait gives its result.
A result with "cut" shows only the start of its lists and texts: all of it is in the file that it names.
Call help with the topic "manifests" before you write one.`;

/** Which commands a server offers, and what it tells a model of them. */
export interface Offer {
  readonly commands: readonly Command[];
  readonly instructions: string;
  /** True where a call may name another folder than the server's. */
  readonly takesCwd: boolean;
  /** True where results keep their next steps, which are a conductor's. */
  readonly advises: boolean;
}

const CONDUCTORS_OFFER: Offer = {
  commands: COMMANDS,
  instructions: INSTRUCTIONS,
  takesCwd: true,
  advises: true,
};

export function workersOffer(cell: string): Offer {
  const instructions = `You are the worker of the cell ${cell}. Call test until it passes. \
Where its contract can be read in two ways, call ask: do not guess.`;
  return { commands: toolsOfCell(cell), instructions, takesCwd: false, advises: false };
}

/** Serves on stdin and stdout, until stdin ends. */
export function serve(offer = CONDUCTORS_OFFER): void {
  serveStdio(() => serverFor(offer, { cwd: process.cwd(), env: process.env }));
}

function serverFor({ commands, instructions, takesCwd, advises }: Offer, place: Place): McpServer {
  const identity = { name: "mycelium", title: "Mycelium", version: packageJson.version };
  const server = new McpServer(identity, { instructions });
  for (const command of commands) {
    const tool = {
      title: command.title,
      description: descriptionOf(command),
      inputSchema: inputSchemaOf(command, { cwd: takesCwd }),
      outputSchema: resultSchemaOf(command),
      annotations: { readOnlyHint: command.readsOnly ?? false },
    };
    server.registerTool(command.name, tool, async (input, { mcpReq }) => {
      const given = takesCwd ? input : { ...(input as object), cwd: undefined };
      const answer = await call(command, given, place, mcpReq);
      const text = JSON.stringify(advises ? answer : { ...answer, next: [] });
      const result = JSON.parse(text) as Record<string, unknown>;
      return {
        content: [{ type: "text", text }],
        structuredContent: result,
        isError: "error" in result,
      };
    });
  }
  return server;
}

function descriptionOf({ name, summary, duration }: Command): string {
  if (name === "status") return `${summary}. Start here.`;
  return duration === "long"
    ? `${summary}. Answers with a task's id: then call wait.`
    : `${summary}.`;
}
