import type { StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Command } from "../commands/command.js";

/** Most clients give up on a call after a minute. */
export const PATIENCE_SECONDS = 45;

/** What a call says beside the command's own input. */
export const callOptionsSchema = z.looseObject({
  cwd: z.string().optional().describe("the project's folder, if not the server's"),
  waitSeconds: z
    .number()
    .min(0)
    .optional()
    .describe(
      `wait this long for the result, before a task's id is given; try ${PATIENCE_SECONDS}`,
    ),
});

const position = z.object({ line: z.int(), character: z.int() });

const findingSchema = z.object({
  severity: z.enum(["error", "warning", "info"]),
  code: z.string(),
  message: z.string(),
  file: z.string(),
  range: z.object({ start: position, end: position }),
});

const taskSchema = z.object({
  id: z.string(),
  command: z.string(),
  status: z.enum(["running", "ended"]),
  progress: z.array(z.string()),
  cursor: z.int(),
});

export function inputSchemaOf(command: Command, options: { cwd: boolean }): StandardSchemaWithJSON {
  const { cwd, waitSeconds } = callOptionsSchema.shape;
  const extras = { ...(options.cwd && { cwd }), ...(command.duration && { waitSeconds }) };
  return advertised(command.input.extend(extras).strict());
}

export function resultSchemaOf(command: Command): StandardSchemaWithJSON {
  return advertised(
    z.object({
      ok: z.boolean(),
      data: z.union([command.data, z.strictObject({}).describe("with an error, or while it runs")]),
      findings: z.array(findingSchema),
      next: z.array(z.object({ command: z.string(), why: z.string() })),
      warnings: z.array(z.string()).optional(),
      error: z.object({ code: z.string(), message: z.string() }).optional(),
      task: taskSchema.optional(),
      cut: z.object({ file: z.string(), textFile: z.string().optional() }).optional(),
    }),
  );
}

/**
 * Shows the schema to clients, and lets any value through: the command checks its own input, so that
 * a wrong call gets the same result object as every other.
 */
function advertised(schema: z.ZodType): StandardSchemaWithJSON {
  const describe = (): Record<string, unknown> =>
    z.toJSONSchema(schema, { io: "input", unrepresentable: "any", override: withoutSafeBounds });
  return {
    "~standard": {
      version: 1,
      vendor: "mycelium",
      validate: (value) => ({ value }),
      jsonSchema: { input: describe, output: describe },
    },
  };
}

/** zod gives each integer the bounds of a safe one, which only costs a model tokens. */
function withoutSafeBounds({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
}
