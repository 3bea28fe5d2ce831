// Asks for a finding's quick fixes and takes one, as an editor does.
import assert from "node:assert/strict";
import { quickFixesIn, resolveFix } from "../../src/lsp/quick-fixes.js";

/** A title without what the spellings write differently. */
const bare = ({ title }) => title.replace(/[:"]/g, "");

export function fixesFor(editor, code) {
  const finding = editor.open.analyze().findings.find((it) => it.code === code);
  assert.ok(finding, `No ${code} among [${editor.findings()}]`);
  const file = editor.file(finding.file);
  const actions = quickFixesIn(file, finding.range);
  const titles = actions.map(bare);
  return {
    finding,
    titles,
    preferred: actions.filter(({ isPreferred }) => isPreferred).map(bare),
    /** Gives the findings that are left. */
    apply(title) {
      assert.ok(titles.includes(title), `No "${title}" among [${titles.join("; ")}]`);
      editor.apply(resolveFix(file, actions[titles.indexOf(title)]).edit);
      return editor.findings();
    },
  };
}

/** Applies the fix with this title to the first such finding, and gives the findings that are left. */
export const fix = (editor, code, title) => fixesFor(editor, code).apply(title);
