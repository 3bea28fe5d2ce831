// A program of its own: runs the modules that compiled-modules.ts has written to a file.
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { shippedFile } from "../installation.js";
import type { CompiledModule } from "./compiled-modules.js";
import { linked } from "./link.js";

/** Node's own status for a top-level `await` that never settles. */
const UNSETTLED = 13;

async function run(compiled: readonly [CompiledModule, ...CompiledModule[]]): Promise<void> {
  const [{ url }] = compiled;
  process.argv.splice(1, 2, fileURLToPath(url));
  // No program that starts from an ES module has one.
  Reflect.deleteProperty(process, "mainModule");
  const entry = await linked(compiled).catch(() => undefined);
  if (entry) return entry.evaluate().catch(fail);
  // Nothing has run yet, and Node's own loader says better where the mistake is.
  await import(pathToFileURL(shippedFile("dist/register.js")).href);
  await import(url);
}

/** A listener for unhandled rejections must not make a program that threw end well. */
function fail(error: unknown): never {
  process.exitCode = 1;
  throw error;
}

function reportUnsettled(): void {
  process.exitCode ||= UNSETTLED;
}

process.once("beforeExit", reportUnsettled);
void run(JSON.parse(readFileSync(process.argv[2] ?? "", "utf8")) as [CompiledModule]).finally(() =>
  process.off("beforeExit", reportUnsettled),
);
