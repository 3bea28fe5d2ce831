import { createRequire } from "node:module";
import { shippedFile } from "../installation.js";
import type * as Bundle from "./typescript.js";

/** It holds all of TypeScript, which takes longer to load than most runs take. */
export function shippedTypeScript(): typeof Bundle {
  const bundle = shippedFile("dist/typescript.cjs");
  return createRequire(bundle)(bundle) as typeof Bundle;
}
