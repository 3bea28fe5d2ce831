import Module from "node:module";
import { pathToFileURL } from "node:url";
import { shippedFile } from "../installation.js";
import { inThreadHooks } from "./import-hooks.js";
import { hookRequire } from "./require-hooks.js";

// Node 26 deprecates register(). Its successor is missing or unfinished in some versions before.
if (parseInt(process.versions.node) >= 26) {
  (Module as unknown as { registerHooks(hooks: object): void }).registerHooks(inThreadHooks);
} else {
  Module.register(pathToFileURL(shippedFile("dist/import-hooks.js")));
}
hookRequire();
