import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import packageJson from "../../package.json" with { type: "json" };
import { chooseDesigner } from "../../src/agents/choose.js";
import { PROGRAMS } from "../../src/agents/programs.js";
import { AGENTS, DESIGNERS, firstAtHand } from "../../src/agents/registry.js";
import { readText } from "../../src/system/text-file.js";
import { REPOSITORY, scratchFolder } from "../support/project.js";

describe("the registry of agents", () => {
  it("is what the editor's settings offer, after the automatic choice", () => {
    const { properties } = packageJson.contributes.configuration;
    const offered = (setting, ...lists) =>
      properties[setting].enum
        .map((_, row) => lists.map((list) => properties[setting][list][row]))
        .slice(1);
    assert.deepEqual(
      offered("mycelium.agent", "enum", "enumItemLabels", "markdownEnumDescriptions"),
      AGENTS.map(({ name, title, description }) => [name, title, description]),
    );
    // Of the designers that need a command, the editor gives one only to `acp`.
    assert.deepEqual(
      offered("mycelium.designAgent", "enum", "enumItemLabels"),
      DESIGNERS.filter((agent) => !agent.needsCommand || agent.name === "acp").map(
        ({ name, title }) => [name, title],
      ),
    );
  });

  it("has the programs that the public type of codingAgent's options names", () => {
    const source = readText(join(REPOSITORY, "src/agents/models/options.ts"));
    assert.deepEqual(
      PROGRAMS,
      AGENTS.flatMap(({ program }) => program ?? []),
    );
    const names = PROGRAMS.map(({ file }) => `"${file}"`).join(" | ");
    assert.equal(/agent\?: (.*);/.exec(source)[1], names);
  });

  function machineWith(...things) {
    const PATH = scratchFolder();
    const suffix = process.platform === "win32" ? ".cmd" : "";
    for (const file of things) writeFileSync(join(PATH, file + suffix), "", { mode: 0o755 });
    return { PATH, ANTHROPIC_API_KEY: things.includes("key") ? "dummy" : "" };
  }

  it("prefers Claude Code as a worker, and the built-in agent as the designer", () => {
    const taken = (...things) =>
      ["work", "design"].map((use) => firstAtHand(use, machineWith(...things))?.name);
    assert.deepEqual(taken("claude", "key", "codex"), ["claude", "builtin"]);
    assert.deepEqual(taken("key", "codex"), ["builtin", "builtin"]);
    assert.deepEqual(taken("claude", "codex"), ["claude", "claude"]);
    assert.deepEqual(taken("gemini", "codex"), ["codex", "codex"]);
    assert.deepEqual(taken(), [undefined, undefined]);
  });

  it("lends the workers' agent to the designer, where it can design", () => {
    const env = machineWith("claude", "codex", "key");
    const designerBeside = (agent) => chooseDesigner({}, { agent, design: {} }, env).name;
    assert.deepEqual(["codex", "claude-interactive", "command", "me"].map(designerBeside), [
      "codex",
      "claude",
      "builtin",
      "builtin",
    ]);
    assert.throws(
      () => chooseDesigner({}, { design: { agent: "me" } }, env),
      /No agent is at hand/,
    );
  });
});
