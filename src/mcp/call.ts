import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { ServerContext } from "@modelcontextprotocol/server";
import type { Command, Result, Shell } from "../commands/command.js";
import { execute, resultOfError } from "../commands/execute.js";
import { executeAsTask } from "../commands/shared/background.js";
import { Refusal } from "../system/refusal.js";
import { callOptionsSchema, PATIENCE_SECONDS } from "./schemas.js";

export type Place = Pick<Shell, "cwd" | "env">;

/** Answers one call of a command's tool. Work that may take long is done by a task. */
export async function call(
  command: Command,
  given: unknown,
  place: Place,
  request: ServerContext["mcpReq"],
): Promise<Result> {
  const parsed = callOptionsSchema.safeParse(given ?? {});
  if (!parsed.success) {
    return refuse(command, "Give cwd as a string, and waitSeconds as a number from 0.");
  }
  const { cwd: folder = ".", waitSeconds, ...input } = parsed.data;
  const cwd = resolve(place.cwd, folder);
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    return refuse(command, `There is no folder ${cwd}: correct cwd.`);
  }
  const shell = {
    // As a task's process, or a command that is typed there, would see it.
    cwd: realpathSync(cwd),
    env: place.env,
    signal: request.signal,
    report: progressOf(request),
    patienceSeconds: PATIENCE_SECONDS,
    hasLittleRoom: true,
  };
  if (!command.duration) return execute(command, input, shell);
  const usual = command.duration === "varies" ? PATIENCE_SECONDS : undefined;
  return executeAsTask(command, input, shell, waitSeconds ?? usual);
}

function refuse(command: Command, message: string): Result {
  return resultOfError(new Refusal("usage", message), command);
}

/** Sends each line to a client that asked for progress. */
function progressOf({ _meta, notify }: ServerContext["mcpReq"]): Shell["report"] {
  const progressToken = _meta?.progressToken;
  let progress = 0;
  return (message) => {
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++progress, message };
    // A client that has gone needs no progress.
    notify({ method: "notifications/progress", params }).catch(() => undefined);
  };
}
