// The one copy of TypeScript that ships with Mycelium, as dist/typescript.cjs.
export { default as ts } from "typescript";
export { compileDecorators } from "./decorators.js";
export { syntaxErrorIn } from "./syntax-error.js";
