import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { SEVERITIES } from "../../src/analysis/codes.js";
import { checkManifest } from "../support/manifests.js";

const page = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), "utf8");

describe("the checker's docs", () => {
  it("list every code with its severity", () => {
    const rows = [...page("findings.md").matchAll(/^\| `([a-z-]+)` +\| (\w+)/gm)];
    assert.deepEqual(
      Object.fromEntries(rows.map(([, code, severity]) => [code, severity])),
      SEVERITIES,
    );
  });

  it("open with a manifest that has no findings", () => {
    checkManifest(/```clojure\n([^`]+)```/.exec(page("manifests.md"))[1]);
  });
});
