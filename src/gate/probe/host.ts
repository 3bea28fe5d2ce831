// A program of its own: a probe that loads compiled modules itself, with no runner around it.
// So it can try a cell's tests too, and go on to another cell.
import { writeSync } from "node:fs";
import { Socket } from "node:net";
import type { CompiledModule } from "../../system/loader/compiled-modules.js";
import { linked } from "../../system/loader/link.js";
import { Bell } from "./bell.js";
import { Caller, type Subject } from "./caller.js";
import { GIVEN_UP, orGiveUp } from "./patience.js";
import { PlainTests } from "./plain-tests.js";
import type { Report, Request } from "./protocol.js";
import { reporterIn, requestsIn } from "./serve.js";
import { SharedState } from "./shared-state.js";

const folder = process.argv[2] ?? "";
const report = reporterIn(folder);
const bell = new Bell();
bell.wire(process.stdin);
// With nothing else left to do, the process must end: that tells the gate of a promise that never settles.
if (process.stdin instanceof Socket) process.stdin.unref();
const shared = new SharedState();
let caller: Caller | undefined;

async function isWell(request: Request): Promise<boolean> {
  switch (request.kind) {
    case "load":
      caller = undefined;
      caller = await load(request.modules).then(
        ({ subject }) => callerOf(subject as Subject),
        () => undefined,
      );
      return caller !== undefined;
    case "calls":
      await caller?.answer(request);
      return true;
    case "tests":
      return (await resultOf(request.modules)) === request.expected;
    case "look-around":
      return shared.isAsFound();
  }
}

/** A late call by an earlier cell must not count against the one that has the process now. */
function callerOf(subject: Subject): Caller {
  const own: Caller = new Caller(subject, (news: Report) => caller === own && report(news));
  return own;
}

/** `tests` takes the place of Node's runner, which can start only once in a process. */
async function load(
  modules: readonly CompiledModule[],
  tests?: PlainTests,
): Promise<Record<string, unknown>> {
  const entry = await linked(modules, (name) =>
    name === "node:test" ? tests?.module : shared.builtin(name),
  );
  await entry.evaluate();
  return entry.namespace as Record<string, unknown>;
}

async function resultOf(modules: readonly CompiledModule[]): Promise<string> {
  const tests = new PlainTests();
  const result = await orGiveUp(
    load(modules, tests).then(
      () => tests.run(),
      () => "unclear",
    ),
  );
  return result === GIVEN_UP ? "unclear" : String(result);
}

async function serve(): Promise<void> {
  for await (const request of requestsIn(folder, bell)) {
    report({ kind: "done", isWell: await isWell(request) });
    ring();
  }
}

/** Past the stream whose use is watched. */
function ring(): void {
  try {
    writeSync(process.stdout.fd, "\n");
  } catch {
    // The cell's own output has filled the pipe, or it is closed. The gate looks now and then anyway.
  }
}

void serve();
