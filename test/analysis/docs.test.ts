import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { findingsPage } from "../../scripts/findings-page.js";
import { SEVERITIES } from "../../src/analysis/codes.js";
import { demonstrate } from "../../src/analysis/explanations/all.js";
import { checkManifest } from "../support/manifests.js";

const page = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), "utf8");

describe("the checker's docs", () => {
  it("are up to date; `npm run reference` makes them so", async () => {
    assert.equal(page("findings.md"), await findingsPage());
  });

  for (const [code, severity] of Object.entries(SEVERITIES)) {
    it(`have an example that gives ${code} and nothing else`, () => {
      const found = demonstrate(code, "edn").findings.map((it) => [it.code, it.severity]);
      assert.deepEqual(found, [[code, severity]]);
    });
  }

  it("on EDN open with a manifest that has no findings", () => {
    checkManifest(/```clojure\n([^`]+)```/.exec(page("edn.md"))[1]);
  });
});
