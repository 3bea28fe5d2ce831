// How generated files are recognised later, without generating them again.
import type { FileReader } from "../git/committed-files.js";
import { essenceOfCell, partsOfExport } from "../project/cell-code.js";
import type { ProjectCell } from "../project/cells.js";
import { topLevelOf, writtenIn } from "../project/source/top-level.js";
import { digestOf } from "../system/digest.js";
import { meaningOf } from "./meaning.js";

export function stubMessage(cellId: string): string {
  return `${cellId} is not written yet.`;
}

/** True for a cell's source that is missing, or is still its stub. */
export function isUnwritten(
  { id, language, impl }: ProjectCell,
  source: string | undefined,
): boolean {
  if (source === undefined) return true;
  const flat = (text: string): string => text.replace(/\s+/g, " ").trim();
  if (impl) {
    const file = topLevelOf(source);
    if (!file) return false;
    return partsOfExport(file, impl.name).every(({ node }) =>
      STUB_IN_FILE.test(flat(writtenIn(file, node))),
    );
  }
  return language
    ? flat(source) === flat(language.templateOf(id, "source"))
    : STUB.test(flat(source));
}

/** It allows for a formatter: either kind of quote, and semicolons or none. */
const STUB =
  /^import type \{ ?Handler ?\} from [^;]*;? const (\w+): Handler = (?:async )?\( ?(?:_resources, _data,? ?)?\) => \{ (?:\/\/ It is called with [^.]*\. )?throw new Error\( ?(["']).* is not written yet\.\2,? ?\);? \};? export default \1;?$/;

const STUB_IN_FILE =
  /^(export )?const [^ :]+(?:: \S+)? = (?:\([^()]*\)|_\S+) => \{ (?:\/\/ It is called with .*? async\. )?throw new Error\( ?(["']).* is not written yet\.\2,? ?\);? \};?$/;

/** The digest of the contract that a contract file was generated from. */
export function digestIn(contractFile: string | undefined): string | undefined {
  return /^(?:\/\/|<!--) Contract ([0-9a-f]+)\b/m.exec(contractFile ?? "")?.[1];
}

/** A line of a contract file, which says what contract one version of the cell's code is right for. */
export interface CodeMark {
  readonly code: string;
  readonly contract: string;
}

export function describeMark({ code, contract }: CodeMark): string {
  return `Code ${code} was written for contract ${contract}`;
}

export function markIn(contractFile: string | undefined): CodeMark | undefined {
  const pattern = /^(?:\/\/|<!--) Code (\w+) was written for contract (\w+)/m;
  const [, code, contract] = pattern.exec(contractFile ?? "") ?? [];
  return code && contract ? { code, contract } : undefined;
}

/** The mark in the cell's contract file, unless the code has changed since. */
export function codeMarkOf(cell: ProjectCell, read: FileReader): CodeMark | undefined {
  const mark = markIn(read(cell.files.contract));
  return mark && mark.code === meaningOfCode(cell, read) ? mark : undefined;
}

/** A digest of the cell's source and test, which no formatter, comment or move of a file changes. */
export function meaningOfCode(cell: ProjectCell, read: FileReader): string {
  const texts = [essenceOfCell(cell, read(cell.files.source)), read(cell.files.test)];
  return digestOf(...texts.map((text) => meaningOf(text ?? "", { bare: true })));
}
