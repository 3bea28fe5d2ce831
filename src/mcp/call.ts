import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { ServerContext } from "@modelcontextprotocol/server";
import type { Command, Result, Shell } from "../commands/command.js";
import { execute, resultOfError } from "../commands/execute.js";
import { read } from "../commands/read.js";
import { executeAsTask } from "../commands/shared/background.js";
import { Refusal } from "../system/refusal.js";
import { fitted } from "./fit.js";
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
  const usual = command.duration === "varies" ? PATIENCE_SECONDS : undefined;
  const result = await (command.duration
    ? executeAsTask(command, input, shell, waitSeconds ?? usual)
    : execute(command, input, shell));
  // An edit must quote a file exactly, and a conductor may have no other way to read it.
  return command === read ? result : fitted(result, shell.cwd);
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
