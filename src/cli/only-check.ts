import { check } from "../commands/check.js";
import { runProgram } from "./program.js";

void runProgram([check]);
