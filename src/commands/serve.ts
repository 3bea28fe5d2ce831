import * as z from "zod";
import { describeSpending } from "../journal/usage.js";
import { runUsage } from "../run/messages.js";
import { defineCommand } from "./command.js";

const serveInput = z.object({
  workflows: z.array(z.string()).default([]).describe("by default, every one that has triggers"),
  port: z.int().min(0).max(65_535).default(7420).describe("for webhooks; 0 takes any free port"),
  host: z.string().min(1).default("127.0.0.1").describe("the address that webhooks listen on"),
});

const serveData = z.object({
  /** How many runs came to each status. */
  runs: z.record(z.string(), z.int()),
  usage: runUsage.optional(),
});

export type ServeInput = z.output<typeof serveInput>;
export type ServeData = z.output<typeof serveData>;

export const serve = defineCommand({
  name: "serve",
  title: "Serve Flows",
  summary: "Run workflows on their schedules and webhooks, until it is stopped",
  input: serveInput,
  positionals: ["workflows"],
  examples: ["mycelium serve", "mycelium serve digest --port 8080"],
  data: serveData,
  needsTrust: true,
  duration: "long",
  run: async (input, context) => (await import("./actions/serve.js")).serve(input, context),
  describe({ runs, usage }) {
    const counts = Object.entries(runs).map(([status, count]) => `${count} ${status}`);
    const spent = describeSpending(usage);
    return `Runs: ${counts.join(", ") || "none"}.${spent && ` In all: ${spent}.`}`;
  },
});
