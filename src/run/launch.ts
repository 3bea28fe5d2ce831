import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { nodeOf } from "../project/programs.js";
import { shippedFile } from "../system/installation.js";
import { loaderArguments } from "../system/loader/arguments.js";
import { Refusal } from "../system/refusal.js";
import type { FromHost, HostRequest, ToHost } from "./messages.js";

export interface HostOptions {
  readonly env: NodeJS.ProcessEnv;
  readonly signal: AbortSignal;
  /** Gets each line that the project's code prints. */
  readonly report: (line: string) => void;
}

/** A process that a cell started may hold the pipes open for ever. */
const DRAIN_MS = 200;
/** A cell in an endless loop never hears that the run is cancelled. */
const STOP_MS = 5000;

/** Runs the project's code in a process of its own, so that nothing it does can harm the command. */
export async function runInHost(
  request: HostRequest,
  { env, signal, report }: HostOptions,
  onStart?: (pid: number) => void,
): Promise<unknown> {
  const args = [...loaderArguments(), shippedFile("dist/run-host.js")];
  const host = spawn(nodeOf(request.root, env), args, {
    cwd: request.root,
    env,
    stdio: ["ignore", "pipe", "pipe", "ipc"],
  });
  if (host.pid !== undefined) onStart?.(host.pid);
  const pipes = [host.stdout, host.stderr].filter((pipe) => pipe !== null);
  for (const input of pipes) createInterface({ input }).on("line", report);

  const answers: FromHost["mycelium"][] = [];
  host.on("message", (message: Partial<FromHost> | null) => {
    if (message?.mycelium) answers.push(message.mycelium);
  });
  // A host that has ended cannot be told anything, and its end is reported below.
  const send = (message: ToHost): boolean => host.send(message, () => undefined);
  const cancel = (): void => {
    send({ cancel: true });
    setTimeout(() => host.kill("SIGKILL"), STOP_MS).unref();
  };
  send({ request });
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);
  host.on("exit", () =>
    setTimeout(() => pipes.forEach((pipe) => pipe.destroy()), DRAIN_MS).unref(),
  );

  const end = await new Promise<string>((resolve, reject) => {
    host.on("error", reject);
    host.on("close", (status, killer) => resolve(killer ?? `status ${status ?? "unknown"}`));
  }).finally(() => signal.removeEventListener("abort", cancel));

  const [answer] = answers;
  if (!answer && signal.aborted) throw new Error("The run was cancelled, and had to be killed.");
  if (!answer) throw new Error(`The process that ran the cells ended with ${end}, and no result.`);
  if ("refusal" in answer) throw new Refusal(answer.refusal, answer.message);
  if ("fault" in answer) throw new Error(answer.fault);
  return answer.report;
}
