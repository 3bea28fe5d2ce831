import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { installAgent } from "../support/agent-programs.js";
import { mockAnthropic, say, use } from "../support/mock-anthropic.js";
import {
  codexHome,
  DUMMY_KEY,
  GEMINI_HOME,
  mockGemini,
  mockOpenAi,
} from "../support/mock-models.js";
import { writeFiles } from "../support/project.js";
import { LABEL, shop, SHOP } from "../support/shop.js";

const MANIFEST = "workflows/shop.edn";
const REWORDED = SHOP.replace("Words", "Spells");
const SECRET = "CODE_OF_A_CELL";

describe("the real programs as the conductor", function () {
  this.timeout(600_000);
  let where;
  beforeEach(() => (where = shop({ [LABEL.source]: `// ${SECRET}` })));

  async function designWith(agent, spec, env, requests) {
    const PATH = installAgent(spec) + delimiter + where.env.PATH;
    const args = ["design", "reword the label", "--agent", agent, "--model", "mock-model"];
    const { ok, data } = await where.json(args, { env: { ...env, PATH } });
    assert.deepEqual([ok, data.stale], [true, ["order/label"]], JSON.stringify(data.messages));
    assert.match(data.messages.at(-1).text, /Reworded\./);
    assert.ok(data.usage.inputTokens > 0);
    assert.doesNotMatch(JSON.stringify(requests), new RegExp(SECRET));
    assert.equal(where.git("status", "--porcelain"), "");
  }

  it("Claude Code edits its copy, and cannot read the project", async () => {
    const { env, requests } = await mockAnthropic((body) => {
      const folder = /[^\s"`]*\/mycelium-\w+\/manifests/.exec(JSON.stringify(body))?.[0] ?? "";
      const file_path = join(folder, MANIFEST);
      const steps = [
        use(["Read", { file_path }], ["Read", { file_path: where.path(LABEL.source) }]),
        use(["Write", { file_path, content: REWORDED }]),
      ];
      const step = steps[body.messages.filter(({ role }) => role === "assistant").length];
      return (body.tools?.length && step) || say("Reworded.");
    });
    const quiet = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" };
    await designWith("claude", "@anthropic-ai/claude-code@2.1", { ...env, ...quiet }, requests);
  });

  it("Codex edits its copy", async () => {
    const cmd = `cat > ${MANIFEST} <<'END'\n${REWORDED}\nEND`;
    const replies = [{ calls: [["exec_command", { cmd }]] }];
    const { url, requests } = await mockOpenAi((_, at) => replies[at] ?? { text: "Reworded." });
    writeFiles(where.env.HOME, codexHome(url));
    await designWith("codex", "@openai/codex@0.177", { OPENAI_API_KEY: DUMMY_KEY }, requests);
  });

  it("Gemini CLI edits its copy, and cannot read the project", async () => {
    const replies = [
      { calls: [["read_file", { file_path: where.path(LABEL.source) }]] },
      { calls: [["write_file", { file_path: MANIFEST, content: REWORDED }]] },
    ];
    const { url, requests } = await mockGemini((_, at) => replies[at] ?? { text: "Reworded." });
    writeFiles(where.env.HOME, GEMINI_HOME);
    const env = { GEMINI_API_KEY: DUMMY_KEY, GOOGLE_GEMINI_BASE_URL: url };
    await designWith("gemini", "@google/gemini-cli@0.72", env, requests);
  });
});
