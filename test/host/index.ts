import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import Mocha from "mocha";
import TallyReporter from "../support/tally-reporter.js";

/** The editor calls this in its extension host. It runs the tests that are bundled beside it. */
export async function run() {
  const mocha = new Mocha({
    reporter: TallyReporter,
    timeout: 60_000,
    grep: process.env.MYCELIUM_HOST_GREP,
    forbidOnly: true,
    forbidPending: true,
  });
  const folder = new URL(".", import.meta.url);
  for (const name of readdirSync(folder).sort()) {
    if (name.endsWith(".test.cjs")) mocha.addFile(fileURLToPath(new URL(name, folder)));
  }
  const failures = await new Promise((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} of the extension host's tests failed.`);
}
