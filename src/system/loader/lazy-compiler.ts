import { createRequire } from "node:module";
import { shippedFile } from "../installation.js";
import type * as Compiler from "./compiler.js";

let loaded: typeof Compiler | undefined;

/** Hooks run on two threads, and most programs need the compiler on only one of them. */
export function compiler(): typeof Compiler {
  loaded ??= createRequire(import.meta.url)(shippedFile("dist/compiler.cjs")) as typeof Compiler;
  return loaded;
}
