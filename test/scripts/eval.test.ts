import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { EXAMPLE } from "../../scripts/example.js";
import { mockAnthropic, refuse, say, use } from "../support/mock-anthropic.js";
import { cleanEnvironment, REPOSITORY } from "../support/project.js";
import { createTill, listing, ROUNDING, TILL_TEXT } from "../support/specification.js";

const FILES = ["src/cells/ui/render-home.ts", "test/cells/ui/render-home.test.ts"];
const WHOAMI = `{:id :whoami
 :cells {:start :auth/parse-request :session :auth/validate-session}
 :edges {:start {:parsed :session :anonymous :error} :session {:valid :end :invalid :error}}}`;

function evaluate(args, env) {
  const options = { cwd: REPOSITORY, env: { ...cleanEnvironment(), ...env } };
  const argv = ["--import", "tsx", "scripts/eval.ts", "--no-build", ...args];
  return new Promise((resolve) => {
    execFile(process.execPath, argv, options, (error, stdout, stderr) => {
      resolve({ status: error?.code ?? 0, stdout, stderr });
    });
  });
}

describe("npm run eval", () => {
  it("says that it needs a key", async () => {
    const { status, stderr } = await evaluate([]);
    assert.equal(status, 2);
    assert.match(stderr, /set ANTHROPIC_API_KEY/);
  });

  it("gives pass rates and costs, and does not count an outage against the model", async () => {
    const { env } = await mockAnthropic(({ messages, tools }) => {
      const brief = JSON.stringify(messages[0]);
      if (messages.length > 1 || brief.includes("page's title, as")) return say("Done.");
      if (tools.some(({ name }) => name === "write_file")) {
        const textOf = (path) => readFileSync(join(EXAMPLE, path), "utf8");
        return use(...FILES.map((path) => ["write_file", { path, content: textOf(path) }]));
      }
      if (!brief.includes("whoami")) return refuse(401, "authentication_error");
      return use(["create_manifest", { file: "workflows/whoami.edn", text: WHOAMI }]);
    });
    const tasks = ["ui/render-home", "reuse-cells", "change-a-contract", "answer-a-question"];
    const { status, stdout, stderr } = await evaluate(tasks, env);
    assert.match(stdout, /^build: 1 of 1 passed \(100%\); 2 turns, .*\$0\.0008$/m, stdout + stderr);
    assert.match(stdout, /^design: 1 of 2 passed \(50%\); 1 not judged; 3 turns, .*\$0\.0012$/m);
    assert.match(stdout, /^failed +design user-onboarding change-a-contract/m);
    assert.equal(status, 1);
  });

  it("passes a design from a specification only where it asks just what is open", async () => {
    const text = TILL_TEXT.replace("SPEC.md#tax", "TILL.md")
      .replace("SPEC.md#shipping", "TILL.md#total")
      .replace("{ shipping: int }", "{ total: int }")
      .replace("shipping: 500", "total: 830");
    const decision = { ...ROUNDING, section: "TILL.md#tax" };
    const { env } = await mockAnthropic(({ messages }) => {
      if (messages.length > 1) return say("Done.");
      if (messages[0].content.includes("The total is the sum of the prices"))
        return use(createTill(text), listing(decision));
      return use(createTill(text.replace("830", "831")));
    });
    const { stdout, stderr } = await evaluate(["spec "], env);
    assert.match(stdout, /^passed +spec orders open-rounding/m, stdout + stderr);
    assert.match(stdout, /^failed +spec orders all-is-clear.*asks what the text settles/m);
    assert.match(stdout, /^failed +spec orders open-threshold.*asks nothing about #delivery/m);
    assert.match(stdout, /^failed +spec orders too-long-to-quote.*is no scenario/m);
    assert.match(stdout, /^spec: 1 of 4 passed/m);
  });
});
