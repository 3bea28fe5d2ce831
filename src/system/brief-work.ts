import { setFlagsFromString } from "node:v8";

/**
 * For a process of ours that runs much different code, each part briefly. Node 20 has one optimizing
 * compiler, which by default takes a third of such a process's CPU, most of that for what it inlines.
 */
export function optimizeLightly(): void {
  if (!process.versions.v8.startsWith("11.")) return;
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=100");
  setFlagsFromString("--no-turbo-loop-peeling");
}
