// For a process that runs much different code, each part briefly. Node 20 has one optimizing compiler,
// which by default takes a third of such a process's CPU, most of that for what it inlines.
import { setFlagsFromString } from "node:v8";

/** None for a later Node, whose flags are not known here. */
export const BRIEF_WORK_FLAGS = process.versions.v8.startsWith("11.")
  ? ["--max-inlined-bytecode-size-cumulative=100", "--no-turbo-loop-peeling"]
  : [];

export function optimizeLightly(): void {
  for (const flag of BRIEF_WORK_FLAGS) setFlagsFromString(flag);
}
