// Each test of one run, read from the runners' reports.
import { stripVTControlCharacters } from "node:util";
import * as z from "zod";

export interface TestCase {
  /** With the names of the suites around it. */
  readonly name: string;
  readonly result: "passed" | "failed" | "skipped";
  /** Where it failed: the error and its stack. */
  readonly error?: string;
  /** True where what failed is an assertion. */
  readonly isAssertion?: boolean;
}

/** How Node's assert, Chai, Jest and Vitest begin the message of an assertion that fails. */
const ASSERTION =
  /^(\w*AssertionError\b|assert[.(]|(Error: )?(expect[.(]|promise (resolved|rejected)|(toThrow\w+ )?snapshot\b))/i;

function failed(name: string, error: string, isKnownAssertion: boolean): TestCase {
  const plain = stripVTControlCharacters(error).trim();
  return {
    name,
    result: "failed",
    error: plain,
    isAssertion: isKnownAssertion || ASSERTION.test(plain),
  };
}

/** A test's line, then its details in YAML. A suite's line follows those of its tests. */
const TAP_ENTRY =
  /^( *)(?:# Subtest: (.*)|(ok|not ok) \d+(?: - .*?)?( # (?:SKIP|TODO).*)?(?:\n\1 {2}---\n([^]*?)\n\1 {2}\.\.\.)?)$/gm;

export function casesInTap(report: string): TestCase[] {
  const names: string[] = [];
  const cases: TestCase[] = [];
  for (const [, margin = "", opened, verdict, directive, yaml = ""] of report.matchAll(TAP_ENTRY)) {
    const depth = margin.length / 4;
    if (opened !== undefined) {
      names.splice(depth, Infinity, opened.replace(/\\([\\#])/g, "$1"));
      continue;
    }
    const details = yaml.replace(new RegExp(`^${margin} {2}`, "gm"), "");
    const field = (key: string): string =>
      new RegExp(`^${key}: (?:\\|-\\n)?(.*(?:\\n .*)*)`, "m")
        .exec(details)?.[1]
        ?.replace(/^'(.*)'$/, "$1") ?? "";
    const name = names.slice(0, depth + 1).join(" ");
    const isSuite = field("type") === "suite";
    if (field("failureType") === "subtestsFailed" || (isSuite && verdict === "ok" && !directive))
      continue;
    if (directive !== undefined) cases.push({ name, result: "skipped" });
    else if (verdict === "ok") cases.push({ name, result: "passed" });
    else {
      const stack = field("stack").replace(/^ +/gm, "    at ");
      const error = `${field("name") || "Error"}: ${field("error").trim()}\n${stack}`;
      cases.push(failed(name, error, field("code") === "ERR_ASSERTION"));
    }
  }
  return cases;
}

const jestFiles = z.object({
  testResults: z.array(
    z.object({
      assertionResults: z.array(
        z.object({
          fullName: z.string(),
          status: z.string(),
          failureMessages: z.array(z.string()).nullish(),
          failureDetails: z.array(z.unknown()).nullish(),
        }),
      ),
    }),
  ),
});
const matcherError = z.object({ matcherResult: z.object({}) });

export function casesInJest(report: unknown): TestCase[] {
  const files = jestFiles.safeParse(report).data?.testResults ?? [];
  return files
    .flatMap(({ assertionResults }) => assertionResults)
    .map(({ fullName, status, failureMessages, failureDetails }) => {
      const name = fullName.trim();
      if (status !== "failed") return { name, result: status === "passed" ? status : "skipped" };
      const isMatcher = matcherError.safeParse(failureDetails?.[0]).success;
      return failed(name, failureMessages?.join("\n") ?? "", isMatcher);
    });
}

const mochaTests = z.array(
  z.object({
    fullTitle: z.string(),
    err: z.object({ stack: z.string().optional(), message: z.string().optional() }),
  }),
);
const mochaLists = z.object({ passes: mochaTests, pending: mochaTests, failures: mochaTests });

export function casesInMocha(report: unknown): TestCase[] {
  const { passes = [], pending = [], failures = [] } = mochaLists.safeParse(report).data ?? {};
  return [
    ...passes.map(({ fullTitle }) => ({ name: fullTitle, result: "passed" as const })),
    ...pending.map(({ fullTitle }) => ({ name: fullTitle, result: "skipped" as const })),
    ...failures.map(({ fullTitle, err }) =>
      failed(fullTitle, err.stack ?? err.message ?? "", false),
    ),
  ];
}
