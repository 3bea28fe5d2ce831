// How generated files are recognised later, without generating them again.

export function stubMessage(cellId: string): string {
  return `${cellId} is not written yet.`;
}

/** True for a cell's source that is missing, or still does nothing but throw as the stub does. */
export function isUnwritten(source: string | undefined): boolean {
  return source === undefined || STUB.test(source.replace(/\s+/g, " ").trim());
}

/** It allows for a formatter: either kind of quote, and semicolons or none. */
const STUB =
  /^import type \{ ?Handler ?\} from [^;]*;? const (\w+): Handler = async \( ?_resources, _data,? ?\) => \{ throw new Error\( ?(["']).* is not written yet\.\2,? ?\);? \};? export default \1;?$/;

/** The digest of the contract that a contract file was generated from. */
export function digestIn(contractFile: string | undefined): string | undefined {
  return /^\/\/ Contract ([0-9a-f]+)\s*$/m.exec(contractFile ?? "")?.[1];
}
