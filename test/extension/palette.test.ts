import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import packageJson from "../../package.json" with { type: "json" };
import { REPOSITORY } from "../support/project.js";

describe("the extension's commands in package.json", () => {
  const { commands, menus, viewsWelcome, configuration, walkthroughs } = packageJson.contributes;

  it("are those that the definitions give", () => {
    const args = ["--import", "tsx", "scripts/palette.ts", "--check"];
    const { status, stderr } = spawnSync(process.execPath, args, { cwd: REPOSITORY });
    assert.equal(status, 0, String(stderr));
  });

  it("include every one that a menu or a link names", () => {
    const listed = commands.map(({ command }) => command);
    const text = JSON.stringify([menus, viewsWelcome, configuration, walkthroughs]);
    const named = [...text.matchAll(/command"?:"?(?:toSide:)?(mycelium\.\w+)/g)].map(
      ([, name]) => name,
    );
    assert.ok(named.includes("mycelium.init") && named.includes("mycelium.work"));
    assert.deepEqual(
      named.filter((name) => !listed.includes(name)),
      [],
    );
  });
});
