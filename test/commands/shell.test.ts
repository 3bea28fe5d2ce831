import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { delimiter } from "node:path";
import { writeShim } from "../../src/system/shim.js";
import { scratchFolder } from "../support/project.js";
import { shop, SHOP } from "../support/shop.js";
import { startInTerminal } from "../support/terminal.js";

describe("the command line, in a shell", () => {
  const where = shop({ "workflows/shop.edn": SHOP.replace("order/label", "order/$HOME?") });
  const bin = scratchFolder("bin");
  writeShim(bin);
  const env = { ...where.env, PATH: bin + delimiter + where.env.PATH };
  const bash = (script, ...args) =>
    execFileSync("bash", ["-c", script, "bash", ...args], { cwd: where.root, env }).toString();

  it("completes commands, flags, choices and the project's ids, quoted", () => {
    const lines = [
      "sca",
      "work --agent co",
      "work --jobs 2 shop order/",
      "plan ",
      "plan shop ",
      "land --back",
    ];
    const script = `source <(mycelium completion bash)
      for line; do
        read -ra COMP_WORDS <<< "mycelium $line"
        [[ $line == *" " ]] && COMP_WORDS+=("")
        COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
        _mycelium; echo "\${COMPREPLY[*]}"
      done`;
    assert.deepEqual(bash(script, ...lines).split("\n"), [
      "scaffold",
      "codex command",
      "order/total order/\\$HOME\\?",
      "shop",
      "",
      "--background",
      "",
    ]);
  });

  it("ends quietly where its reader has gone", () => {
    const script =
      'mkfifo pipe; true < pipe & exec 3> pipe; wait; rm pipe; mycelium help findings 2>&1 >&3; echo "$?"';
    assert.equal(bash(`PATH=$PATH:/usr/bin:/bin; ${script}`), "0\n");
  });

  it("has colour on a terminal, and none with NO_COLOR or in a pipe", async () => {
    const broken = shop({ "workflows/shop.edn": SHOP.replace(":input {:total", ":input {:totl") });
    const shown = async (env) => {
      const terminal = startInTerminal(broken, ["check"], env);
      await terminal.ended;
      return terminal.written();
    };
    assert.ok((await shown({})).includes("\x1b[31merror"));
    assert.match(await shown({ NO_COLOR: "1" }), /\d error missing-key/);
    assert.match((await broken.cli(["check"])).stdout, /\d error missing-key/);
  });
});
