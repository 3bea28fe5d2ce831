// The generated files, as a rename leaves them.
import { join } from "node:path";
import { diffLines } from "diff";
import { codeDigestOf } from "../../gate/verification.js";
import type { FileReader } from "../../git/committed-files.js";
import { isThere } from "../../project/cell-code.js";
import { cellsOfProject, type ProjectCell } from "../../project/cells.js";
import type { Project } from "../../project/project.js";
import { surroundingsOf } from "../../project/surroundings.js";
import { bundleFileOf, bundleOf, isBundle } from "../../scaffold/bundle.js";
import { codeMarkOf, digestIn, isUnwritten, meaningOfCode } from "../../scaffold/marks.js";
import type { CodeMark } from "../../scaffold/marks.js";
import { isCurrentContract } from "../../scaffold/scaffold.js";
import { contractFileOf } from "../../scaffold/templates.js";
import { hasTypes, isTypesFile, typesFileOf, typesOf } from "../../scaffold/workflow-types.js";
import type { Source } from "../../syntax/source.js";
import { withLineEndingsOf } from "../../system/rewrite-text.js";
import { applied, insert, replace, type Edit } from "../edits/forms.js";
import type { OpenProject } from "../open-project.js";

/** What the manifests make of a file, whatever is saved there. */
export interface GeneratedFile {
  readonly file: string;
  readonly before: string;
  readonly after: string;
  /** Of a cell's contract file: the cell before the rename, and after it. */
  readonly cell?: ProjectCell;
  readonly renamed?: ProjectCell;
}

/** The contract files of all cells and workflows. */
export function generatedFilesOf(before: Project, after: Project): GeneratedFile[] {
  const [was, is] = [surroundingsOf(before), surroundingsOf(after)];
  const cells = cellsOfProject(after);
  const ofCells = [...cellsOfProject(before).values()].flatMap((cell) => {
    const renamed = cells.get(cell.id);
    if (!renamed) return [];
    const texts = { before: contractFileOf(cell, was), after: contractFileOf(renamed, is) };
    return { file: cell.files.contract, ...texts, cell, renamed };
  });
  const ofWorkflows = before.catalog.workflows().flatMap((workflow) => {
    const renamed = after.catalog.workflowIn(workflow.span.source.file);
    if (!renamed || !hasTypes(before, workflow)) return [];
    const file = typesFileOf(before, workflow.id);
    return { file, before: typesOf(workflow, file, was), after: typesOf(renamed, file, is) };
  });
  return [...ofCells, ...ofWorkflows];
}

/** None is made that is not there. `unfinished` are the files in which the old name stays somewhere. */
export function editsOfGenerated(
  open: OpenProject,
  project: Project,
  generated: readonly GeneratedFile[],
  readAfter: FileReader,
  unfinished: ReadonlySet<string>,
): Edit[] {
  const read: FileReader = (file) => open.textOf(join(open.root, file));
  const around = surroundingsOf(project);
  const edits = generated.flatMap(({ file, before, after, cell, renamed }) => {
    const text = read(file);
    if (text === undefined) return [];
    if (!cell || !renamed)
      return before !== after && isTypesFile(text) ? editsTo({ file, text }, after) : [];
    const isRewritten = codeDigestOf(cell, read) !== codeDigestOf(renamed, readAfter);
    const writtenFor = codeMarkOf(cell, read)?.contract ?? digestIn(text);
    if (writtenFor === undefined || (before === after && !isRewritten)) return [];

    const markOf = (): CodeMark | undefined => {
      if (isUnwritten(cell, read(cell.files.source))) return undefined;
      const code = meaningOfCode(renamed, readAfter);
      // A new name does not bring old code up to a contract that had changed before.
      if (writtenFor !== cell.digest) return { code, contract: writtenFor };
      if (isRewritten) return undefined;
      if (cell.digest === renamed.digest) return codeMarkOf(cell, read);
      // Code that never names the key is as right as it was, which only this mark can tell the gate.
      const isLeft =
        cell.language ?? [cell.files.source, cell.files.test].some((it) => unfinished.has(it));
      return { code, contract: isLeft ? cell.digest : renamed.digest };
    };
    return editsTo({ file, text }, contractFileOf(renamed, around, markOf()));
  });
  const file = bundleFileOf(project);
  const text = read(file);
  if (text === undefined || !isBundle(text)) return edits;
  const begun = [...cellsOfProject(project).values()].filter((cell) => {
    return isThere(cell, read(cell.files.source));
  });
  return [...edits, ...editsTo({ file, text }, bundleOf(project, begun, readAfter))];
}

/** The server runs no formatter, so the layout that the file has is kept wherever that can be. */
function editsTo(source: Source, wanted: string): Edit[] {
  if (isCurrentContract(source.text, wanted)) return [];
  const inPlace = editsOfWords(source, wanted);
  const isEnough = isCurrentContract(applied(source.text, inPlace), wanted);
  return editsOfLines(source, isEnough ? applied(source.text, inPlace) : wanted);
}

const HEADING = /^(\/\/.*\r?\n)*/;
const WORD = /(["'])[^\s"']+\1|[\w$]+/g;

/** Right only where the two texts have as many words, which a formatter does not change. */
function editsOfWords(source: Source, wanted: string): Edit[] {
  const [heading = "", newHeading = ""] = [source.text, wanted].map((it) => HEADING.exec(it)?.[0]);
  const newWords = wanted.slice(newHeading.length).match(WORD) ?? [];
  const quote = source.text.includes("from '") || source.text.includes(": '") ? "'" : '"';
  const words = [...source.text.slice(heading.length).matchAll(WORD)];
  return [
    replace({ source, start: 0, end: heading.length }, newHeading),
    ...words.flatMap(({ 0: word, index }, at) => {
      const newWord = newWords[at] ?? "";
      if (word.replace(/["']/g, "") === newWord.replace(/["']/g, "")) return [];
      const start = heading.length + index;
      return replace({ source, start, end: start + word.length }, newWord.replaceAll('"', quote));
    }),
  ];
}

/** Only the lines that differ, so that a preview shows what changes. */
function editsOfLines(source: Source, wanted: string): Edit[] {
  const edits: Edit[] = [];
  let at = 0;
  for (const { value, added, removed } of diffLines(
    source.text,
    withLineEndingsOf(source.text, wanted),
  )) {
    const start = at;
    if (!added) at += value.length;
    if (removed) edits.push(replace({ source, start, end: at }, ""));
    if (!added) continue;
    const removal = edits.at(-1)?.end === at ? edits.pop() : undefined;
    edits.push(removal ? replace(removal, value) : insert(source, at, value));
  }
  return edits;
}
