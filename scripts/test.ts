// `npm test [-- suite… [Mocha's flags]]`: builds, runs the suites, and ends with one total.
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import * as z from "zod";
import { build, makeTarball, makeVsix, say, SetupError, succeeds } from "./steps.js";
import { describeEditor, findBrowser, findCodeServer, findGh, provideBubblewrap } from "./tools.js";

const tallySchema = z.object({ passed: z.int(), failed: z.int() });
type Tally = z.output<typeof tallySchema>;

/** Each gets what it needs, and gives the arguments with which Node runs it. */
const SUITES = new Map<string, (flags: string[]) => string[] | Promise<string[]>>([
  // With a pattern of the user's own, the long tests are among those that it can match.
  [
    "unit",
    (flags) => unitTests(flags.some(isPattern) ? flags : [longTests(), "--invert", ...flags]),
  ],
  ["long", (flags) => unitTests([longTests(), ...flags])],
  ["host", (flags) => ["--import", "tsx", "test/support/editor-host.ts", ...flags]],
  [
    "browser",
    async (flags) => {
      say(`Using ${describeEditor(await findCodeServer())} and ${await findBrowser()}`);
      await makeVsix();
      return mocha(["test/browser"], ["--timeout=180000", ...flags]);
    },
  ],
  [
    "install",
    (flags) => {
      makeTarball();
      return mocha(["test/install"], ["--timeout=300000", ...flags]);
    },
  ],
  ["repositories", (flags) => mocha(["test/repositories"], ["--timeout=300000", ...flags])],
  ["agents", (flags) => mocha(["test/agent-programs"], flags)],
  ["crash", (flags) => mocha(["test/crash"], flags)],
  ["temporal", (flags) => mocha(["test/temporal"], ["--timeout=180000", ...flags])],
]);
/** The other suites install hundreds of megabytes or take minutes, so they run only when named. */
const USUAL_SUITES = ["unit", "host", "browser"];

function unitTests(flags: string[]): string[] {
  // Before the tests run side by side, so that two do not install it at once.
  findGh();
  // The longest files start first, so that no core is left idle at the end.
  const folders = ["test/build", "test/gate", "test/!(build|gate)"];
  return mocha(folders, [
    "--parallel",
    // One more than the cores, since these tests often wait for a process.
    `--jobs=${availableParallelism() + 1}`,
    "--ignore=test/{host,browser,install,repositories,agent-programs,crash,temporal,fixtures}/**",
    ...flags,
  ]);
}

/** The flag that picks the tests whose titles are in test/long-tests.txt, to keep CI short. */
function longTests(): string {
  const titles = readFileSync("test/long-tests.txt", "utf8").trim().split("\n");
  return `--grep=/(${titles.map((title) => title.replace(/\W/g, ".")).join("|")})$/`;
}

function isPattern(flag: string): boolean {
  return /^(-[gf]$|--f?grep)/.test(flag);
}

function mocha(folders: string[], flags: string[]): string[] {
  return [
    "node_modules/mocha/bin/mocha.js",
    ...folders.map((folder) => `${folder}/**/*.test.ts`),
    "--reporter=./test/support/tally-reporter.js",
    "--forbid-only",
    "--forbid-pending",
    "--exit",
    ...flags,
  ];
}

/** A suite that breaks off, or runs no test, counts as a failure. */
function runSuite(args: string[]): Tally {
  const folder = mkdtempSync(join(tmpdir(), "mycelium-tally-"));
  const file = join(folder, "tally.json");
  const env = { ...process.env, MYCELIUM_TALLY_FILE: file };
  const endedWell = succeeds(process.execPath, args, { env });
  const { passed, failed } = existsSync(file)
    ? tallySchema.parse(JSON.parse(readFileSync(file, "utf8")))
    : { passed: 0, failed: 0 };
  rmSync(folder, { recursive: true });
  return { passed, failed: endedWell && passed > 0 ? failed : Math.max(failed, 1) };
}

async function orFailure(step: () => Promise<Tally>): Promise<Tally> {
  try {
    return await step();
  } catch (error) {
    console.error(error instanceof SetupError ? `\n${error.message}` : error);
    return { passed: 0, failed: 1 };
  }
}

async function runSuites(argv: string[]): Promise<Tally> {
  const firstFlag = argv.findIndex((argument) => argument.startsWith("-"));
  const named = firstFlag < 0 ? argv : argv.slice(0, firstFlag);
  const suites = (named.length > 0 ? named : USUAL_SUITES).map((name) => {
    const prepare = SUITES.get(name);
    if (prepare) return { name, prepare };
    throw new SetupError(`There is no suite "${name}". Choose: ${[...SUITES.keys()].join(", ")}.`);
  });
  provideBubblewrap();
  build();
  const total = { passed: 0, failed: 0 };
  const lines = [];
  for (const { name, prepare } of suites) {
    say(`Running the ${name} suite`);
    const startedAt = Date.now();
    const flags = argv.slice(named.length);
    const { passed, failed } = await orFailure(async () => runSuite(await prepare(flags)));
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    lines.push(`${name.padEnd(8)} ${passed} of ${passed + failed} in ${seconds} s`);
    total.passed += passed;
    total.failed += failed;
  }
  console.log(`\n${lines.join("\n")}`);
  return total;
}

const { passed, failed } = await orFailure(() => runSuites(process.argv.slice(2)));
console.log(`\n${passed} passed, ${failed} failed`);
process.exitCode = failed > 0 ? 1 : 0;
