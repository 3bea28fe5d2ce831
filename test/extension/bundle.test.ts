import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../support/project.js";

describe("the extension's bundle", () => {
  it("needs neither zod nor the language client to activate", () => {
    const files = new Set([join(REPOSITORY, "dist/extension/main.cjs")]);
    const packages = new Set();
    for (const file of files) {
      const code = readFileSync(file, "utf8");
      for (const [, part] of code.matchAll(/=\s*require\(\s*"\.\/(.+?)"/g)) {
        files.add(join(file, "..", part));
      }
      for (const source of JSON.parse(readFileSync(`${file}.map`, "utf8")).sources) {
        packages.add(/node_modules\/([^/]+)/.exec(source)?.[1]);
      }
    }
    packages.delete(undefined);
    assert.deepEqual([...packages].sort(), ["isexe", "which"], "Use `await import` for these.");
  });

  it("has pages whose script and styles can stand inside their HTML", () => {
    for (const file of ["graph.js", "graph.css", "control.js", "control.css"]) {
      const text = readFileSync(join(REPOSITORY, "dist/webview", file), "utf8");
      assert.doesNotMatch(text, /<\/?(script|style)/i, file);
    }
  });
});
