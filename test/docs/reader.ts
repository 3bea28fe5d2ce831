import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { cleanEnvironment, CLI, scratchFolder, writeFiles } from "../support/project.js";
import { patched } from "./pages.js";

const PLACEHOLDER = /<([a-z ]+)>/g;
/** A command must fail where the page shows one of these, and nowhere else. */
const FAILURE = /\d error |^ *✗|^Failed|waits for your answer/m;

/** Someone at a shell, who reads what each `<name>` is from the output and types it later. */
export function reader({ folder = scratchFolder(), env = cleanEnvironment() } = {}) {
  const bin = scratchFolder("bin");
  writeFileSync(join(bin, "mycelium"), `#!/bin/sh\nexec node "${CLI}" "$@"\n`, { mode: 0o755 });
  env.PATH = `${bin}${delimiter}${env.PATH}`;
  const names = new Map();
  const self = {
    folder,
    type(command) {
      const line = command.replace(PLACEHOLDER, (_, name) => names.get(name));
      const script = `{ ${line}; } 2>&1 3>&-; status=$?; printf '%s\n' "$PWD" "$OLDPWD" >&3; exit $status`;
      const { output, status } = spawnSync("bash", ["-c", script], {
        cwd: self.folder,
        env,
        encoding: "utf8",
        stdio: ["ignore", "pipe", "pipe", "pipe"],
        timeout: 600_000,
      });
      [self.folder, env.OLDPWD] = output[3].split("\n");
      return { printed: output[1], status };
    },
    expect(printed, shown, command) {
      const pattern = shown
        .replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")
        .replace(/^…\n|…/gm, (gap) => (gap === "…" ? ".*" : "(?:.*\n)*"))
        .replace(PLACEHOLDER, "(.+)");
      const match = new RegExp(`^${pattern}$`).exec(printed);
      assert.ok(match, `$ ${command}\n${printed}\nThe page shows:\n${shown}`);
      [...shown.matchAll(PLACEHOLDER)].forEach(([, name], at) => names.set(name, match[at + 1]));
    },
    /** Types a block's commands, or saves it as the file that it names under `root`. */
    follow({ place, language, code, file }, root = self.folder) {
      if (language !== "console") {
        assert.ok(file, `${place} is neither commands nor a named file.`);
        const old = () => readFileSync(join(root, file), "utf8");
        return writeFiles(root, { [file]: language === "diff" ? patched(old(), code) : code });
      }
      for (const step of code.split(/^\$ /m).slice(1)) {
        const [, command, shown] = /^(.*)\n([^]*)$/.exec(step);
        const { printed, status } = self.type(command);
        self.expect(printed, shown, command);
        assert.equal(status !== 0, FAILURE.test(shown), `$ ${command}\n${printed}`);
      }
    },
  };
  return self;
}
