// `npm run bench [-- name…]`: builds, then runs each bench/<name>.ts in a process of its own.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus, loadavg, totalmem } from "node:os";
import { basename, join } from "node:path";
import { build, REPOSITORY, say, script, SetupError, succeeds } from "./steps.js";

function describeMachine(): string {
  const processor = `${availableParallelism()} × ${cpus()[0]?.model ?? "an unknown processor"}`;
  const memory = `${Math.round(totalmem() / 2 ** 30)} GB`;
  const load = `load ${(loadavg()[0] ?? 0).toFixed(1)}`;
  return [processor, memory, process.platform, `Node ${process.version}`, load].join(", ");
}

await script(() => {
  const known = readdirSync(join(REPOSITORY, "bench"))
    .filter((file) => file.endsWith(".ts"))
    .map((file) => basename(file, ".ts"));
  const named = process.argv.slice(2);
  const unknown = named.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new SetupError(`There is no benchmark "${unknown}". Choose: ${known.join(", ")}.`);
  }
  build();
  say(describeMachine());
  const missed = (named.length > 0 ? named : known).filter((name) => {
    say(name);
    return !succeeds(process.execPath, ["--expose-gc", "--import", "tsx", `bench/${name}.ts`]);
  });
  if (missed.length > 0) throw new SetupError(`Missed a target or failed: ${missed.join(", ")}.`);
});
