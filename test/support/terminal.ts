import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { shellWord } from "../../src/system/shell-word.js";
import { CLI, eventually, pathWith } from "./project.js";

/** Runs the built command line in a real terminal, which `script` makes. */
export function startInTerminal(where, args, env = {}) {
  const line = `exec ${[process.execPath, CLI, ...args].map(shellWord).join(" ")}`;
  const words =
    process.platform === "linux"
      ? ["-qec", line, "/dev/null"]
      : ["-q", "/dev/null", "sh", "-c", line];
  const child = spawn(`${pathWith("script")}/script`, words, {
    cwd: where.root,
    env: { ...where.env, TERM: "xterm", ...env },
  });
  process.once("exit", () => child.kill());
  let written = "";
  child.stdout.setEncoding("utf8").on("data", (text) => (written += text));
  const plain = () => stripVTControlCharacters(written);
  return {
    written: () => written,
    type: (keys) => child.stdin.write(keys),
    shows: (pattern) =>
      eventually(() => pattern.test(plain()), pattern, 150_000).catch((error) => {
        throw new Error(`${error.message}\n${plain().slice(-2000)}`);
      }),
    ended: once(child, "close").then(([status]) => status),
  };
}
