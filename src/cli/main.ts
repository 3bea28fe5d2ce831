#!/usr/bin/env node
import { runPrecompiled } from "./precompiled.js";

// `check` runs on every save and in every hook, so it has a bundle with no other command in it.
const isCheck = process.argv.slice(2).find((argument) => argument !== "--json") === "check";
if (isCheck) runPrecompiled(new URL("check.cjs", import.meta.url));
else await import("./every-command.js");
