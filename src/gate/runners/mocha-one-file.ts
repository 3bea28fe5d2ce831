// A program of its own: the project's Mocha, with the project's configuration, on one file alone.
// Mocha adds the files on its command line to those in its configuration, so that is rewritten.
import { existsSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [program = "", file = "", report = ""] = process.argv.slice(2);
const DROPPED = [
  "_",
  "spec",
  "config",
  "package",
  "reporter",
  "reporter-option",
  "watch",
  "parallel",
];

// The module is options.js up to Mocha 11.
const optionsModule = join(program, "../../lib/cli/options");
const extension = existsSync(`${optionsModule}.cjs`) ? ".cjs" : ".js";
const { loadOptions } = createRequire(program)(optionsModule + extension) as {
  loadOptions: (argv: string[]) => Record<string, unknown>;
};
const kept = Object.entries(loadOptions([])).filter(([name]) => !DROPPED.includes(name));
const configuration = `${report}.json`;
writeFileSync(configuration, JSON.stringify(Object.fromEntries(kept)));

process.argv = [
  ...[process.execPath, program, "--no-package", "--forbid-only", "--config", configuration],
  ...["--reporter", "json", "--reporter-option", `output=${report}`, file],
];
await import(pathToFileURL(program).href);
