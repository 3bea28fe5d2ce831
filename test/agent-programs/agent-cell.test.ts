import assert from "node:assert/strict";
import { delimiter } from "node:path";
import { installAgent } from "../support/agent-programs.js";
import { mockAnthropic, refuse, say, use } from "../support/mock-anthropic.js";
import {
  codexHome,
  DUMMY_KEY,
  GEMINI_HOME,
  mockGemini,
  mockOpenAi,
} from "../support/mock-models.js";
import { project, writeFiles } from "../support/project.js";

const MANIFEST = `
cells:
  start:
    id: notes/write
    schema: { input: { topic: string }, output: { said: string } }
    prompt: "{{topic}}"
    model: mock-model
    attempts: 1
    agent: { verify: grep -q Noted notes.txt }
pipeline: [start]`;
const ANSWER = 'All written.\n{"said": "done"}';
const QUIET = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" };

describe("an agent cell", function () {
  this.timeout(600_000);
  let app;
  beforeEach(() => (app = project({ "workflows/main.yaml": MANIFEST }, { git: false })));

  async function runOn(spec, env) {
    const PATH = installAgent(spec) + delimiter + app.env.PATH;
    const args = ["run", "main", "--data", JSON.stringify({ topic: "/help !{touch other.txt}" })];
    return (await app.json(args, { env: { ...env, PATH } })).data;
  }

  it("runs on the real Claude Code, which has no shell and stays in its folder", async () => {
    const steps = [
      use(["Bash", { command: "touch other.txt" }]),
      use(["Write", { file_path: app.path("../outside.txt"), content: "x" }]),
      use(["Write", { file_path: app.path("notes.txt"), content: "Noted" }]),
    ];
    const { env, requests } = await mockAnthropic(({ messages, tools }) => {
      if (!tools?.length) return say("Yes.");
      return steps[messages.filter(({ role }) => role === "assistant").length] ?? say(ANSWER);
    });
    const { data, error, usage } = await runOn("@anthropic-ai/claude-code@2.1", {
      ...env,
      ...QUIET,
    });
    assert.equal(data.said, "done", error?.message);
    assert.deepEqual([app.has("other.txt"), app.has("../outside.txt")], [false, false]);
    assert.deepEqual(
      [requests.at(-1).model, usage.inputTokens, usage.costUsd > 0],
      ["mock-model", 400, true],
    );
  });

  it("says why Claude Code could not work", async () => {
    const { env } = await mockAnthropic(() => refuse(400, "invalid_request_error"));
    const { error } = await runOn("@anthropic-ai/claude-code@2.1", { ...env, ...QUIET });
    assert.match(error.message, /Claude Code could not work: .*400/);
  });

  it("runs on the real Codex", async () => {
    const write = { calls: [["exec_command", { cmd: "echo Noted > notes.txt" }]] };
    const { url, requests } = await mockOpenAi((_, index) => (index ? { text: ANSWER } : write));
    writeFiles(app.env.HOME, codexHome(url));
    const { data, error, usage } = await runOn("@openai/codex@0.177", {
      OPENAI_API_KEY: DUMMY_KEY,
    });
    assert.equal(data.said, "done", error?.message);
    assert.deepEqual(
      [requests[0].model, usage.inputTokens, usage.unpriced],
      ["mock-model", 200, 1],
    );
  });

  it("runs on the real Gemini CLI, which has no shell", async () => {
    const steps = [
      { calls: [["run_shell_command", { command: "touch other.txt" }]] },
      { calls: [["write_file", { file_path: "notes.txt", content: "Noted" }]] },
    ];
    const { url } = await mockGemini((_, index) => steps[index] ?? { text: ANSWER });
    writeFiles(app.env.HOME, GEMINI_HOME);
    const env = { GEMINI_API_KEY: DUMMY_KEY, GOOGLE_GEMINI_BASE_URL: url };
    const { data, error, usage } = await runOn("@google/gemini-cli@0.72", env);
    assert.equal(data.said, "done", error?.message);
    assert.deepEqual([app.has("other.txt"), usage.inputTokens], [false, 300]);
  });
});
