// How generated files are recognised later, without generating them again.
import type { ProjectCell } from "../project/cells.js";

export function stubMessage(cellId: string): string {
  return `${cellId} is not written yet.`;
}

/** True for a cell's source that is missing, or is still its stub. */
export function isUnwritten({ id, language }: ProjectCell, source: string | undefined): boolean {
  if (source === undefined) return true;
  const flat = (text: string): string => text.replace(/\s+/g, " ").trim();
  return language
    ? flat(source) === flat(language.templateOf(id, "source"))
    : STUB.test(flat(source));
}

/** It allows for a formatter: either kind of quote, and semicolons or none. */
const STUB =
  /^import type \{ ?Handler ?\} from [^;]*;? const (\w+): Handler = async \( ?_resources, _data,? ?\) => \{ throw new Error\( ?(["']).* is not written yet\.\2,? ?\);? \};? export default \1;?$/;

/** The digest of the contract that a contract file was generated from. */
export function digestIn(contractFile: string | undefined): string | undefined {
  return /^(?:\/\/|<!--) Contract ([0-9a-f]+)\b/m.exec(contractFile ?? "")?.[1];
}
