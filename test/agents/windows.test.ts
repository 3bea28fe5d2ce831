import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { claude } from "../../src/agents/claude.js";
import { configIn, whyReadOnly } from "../../src/agents/codex-config.js";
import { stateFolderOf } from "../../src/system/state-folder.js";
import { scratchFolder, writeFiles } from "../support/project.js";

describe("what agents need on Windows", () => {
  it("is one state folder, however the drive is spelt", () => {
    assert.equal(stateFolderOf("c:\\work\\shop"), stateFolderOf("C:\\work\\shop"));
    assert.notEqual(stateFolderOf("D:\\work\\shop"), stateFolderOf("C:\\work\\shop"));
  });

  it("is a sandbox for Codex", () => {
    const why = (text, platform) => {
      const home = scratchFolder();
      writeFiles(home, { "config.toml": text });
      return whyReadOnly(configIn(home), platform);
    };
    assert.match(why('model = "x"', "win32"), /set windows\.sandbox/);
    assert.equal(why('\uFEFF[windows]\r\nsandbox = "unelevated"\r\n', "win32"), undefined);
    assert.equal(why("", "linux"), undefined);
  });

  it("is a hook for Claude Code that no shell reads", () => {
    const folder = scratchFolder("Zoë's shop");
    const assignment = { cell: "a", folder, files: ["a.ts"], env: {}, allowance: {} };
    const { args } = claude.program.launch(
      { as: "worker", assignment },
      { cwd: folder, root: folder, scratch: folder, env: { HOME: folder, USERPROFILE: folder } },
    );
    const settings = JSON.parse(readFileSync(args[args.indexOf("--settings") + 1], "utf8"));
    const [hook] = settings.hooks.PreToolUse[0].hooks;
    assert.deepEqual([hook.command, hook.args.at(-1)], [process.execPath, join(folder, "a.ts")]);
  });
});
