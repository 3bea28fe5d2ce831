// A program of its own: a probe that loads compiled modules itself, with no runner around it.
// So it can try a cell's tests too, and go on to another cell.
import { writeSync } from "node:fs";
import type { CompiledModule } from "../../system/loader/compiled-modules.js";
import { linked } from "../../system/loader/link.js";
import { Bell } from "./bell.js";
import { Caller, type Subject } from "./caller.js";
import { GIVEN_UP, orGiveUp } from "./patience.js";
import { PlainTests } from "./plain-tests.js";
import type { Request } from "./protocol.js";
import { reporterIn, requestsIn } from "./serve.js";
import { SharedState } from "./shared-state.js";

const folder = process.argv[2] ?? "";
const report = reporterIn(folder);
const bell = new Bell();
bell.wire(process.stdin);
const shared = new SharedState();
let caller: Caller | undefined;

async function isWell(request: Request): Promise<boolean> {
  switch (request.kind) {
    case "load":
      caller = await load(request.modules).then(
        ({ subject }) => new Caller(subject as Subject, report),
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

/** `tests` takes the place of Node's runner, which can start only once in a process. */
async function load(
  modules: readonly CompiledModule[],
  tests?: PlainTests,
): Promise<Record<string, unknown>> {
  const entry = await linked(modules, (name) =>
    name === "node:test" ? tests?.module : shared.watching(process.getBuiltinModule(name)),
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
    // Rings the gate's bell, past the stream whose use is watched.
    writeSync(process.stdout.fd, "\n");
  }
}

void serve();
