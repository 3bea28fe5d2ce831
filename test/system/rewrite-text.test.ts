import assert from "node:assert/strict";
import { chmodSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rewriteText } from "../../src/system/rewrite-text.js";
import { replaceText } from "../../src/system/text-file.js";
import { scratchFolder } from "../support/project.js";

describe("writing over a file", () => {
  it("keeps a mode that the umask would not give", () => {
    const path = join(scratchFolder(), "shop.edn");
    writeFileSync(path, "old");
    chmodSync(path, 0o666);
    rewriteText(path, () => "new");
    assert.equal(statSync(path).mode & 0o777, 0o666);
  });

  it("leaves no draft behind where it fails", () => {
    const folder = scratchFolder();
    mkdirSync(join(folder, "shop.edn"));
    assert.throws(() => replaceText(join(folder, "shop.edn"), "new"), { code: "EISDIR" });
    assert.deepEqual(readdirSync(folder), ["shop.edn"]);
  });
});
