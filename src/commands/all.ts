import { brief } from "./brief.js";
import { check } from "./check.js";
import type { Command } from "./command.js";
import { convert } from "./convert.js";
import { diff } from "./diff.js";
import { done } from "./done.js";
import { explain } from "./explain.js";
import { graph } from "./graph.js";
import { init } from "./init.js";
import { land } from "./land.js";
import { plan } from "./plan.js";
import { resume } from "./resume.js";
import { run } from "./run.js";
import { scaffold } from "./scaffold.js";
import { status } from "./status.js";
import { test } from "./test.js";
import { where } from "./where.js";
import { work } from "./work.js";

/** Every command, in the order in which a user meets them. */
export const COMMANDS: readonly Command[] = [
  init,
  check,
  explain,
  where,
  diff,
  graph,
  status,
  plan,
  scaffold,
  brief,
  test,
  work,
  done,
  land,
  run,
  resume,
  convert,
];
