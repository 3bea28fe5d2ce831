import { register } from "node:module";
import { pathToFileURL } from "node:url";
import { shippedFile } from "../installation.js";
import { hookRequire } from "./require-hooks.js";

register(pathToFileURL(shippedFile("dist/import-hooks.js")));
hookRequire();
