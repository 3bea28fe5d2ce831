import { accept } from "./accept.js";
import { adopt } from "./adopt.js";
import { answer } from "./answer.js";
import { approve } from "./approve.js";
import { brief } from "./brief.js";
import { bundle } from "./bundle.js";
import { cancel } from "./cancel.js";
import { changes } from "./changes.js";
import { check } from "./check.js";
import { clean } from "./clean.js";
import type { Command } from "./command.js";
import { confirm } from "./confirm.js";
import { convert } from "./convert.js";
import { decide } from "./decide.js";
import { decline } from "./decline.js";
import { design } from "./design.js";
import { diff } from "./diff.js";
import { doctor } from "./doctor.js";
import { done } from "./done.js";
import { edit } from "./edit.js";
import { evidence } from "./evidence.js";
import { explain } from "./explain.js";
import { graph } from "./graph.js";
import { help } from "./help.js";
import { history } from "./history.js";
import { inbox } from "./inbox.js";
import { init } from "./init.js";
import { land } from "./land.js";
import { library } from "./library.js";
import { logs } from "./logs.js";
import { metrics } from "./metrics.js";
import { pause } from "./pause.js";
import { plan } from "./plan.js";
import { pr } from "./pr.js";
import { proposals } from "./proposals.js";
import { read } from "./read.js";
import { replay } from "./replay.js";
import { resume } from "./resume.js";
import { retry } from "./retry.js";
import { run } from "./run.js";
import { scaffold } from "./scaffold.js";
import { serve } from "./serve.js";
import { status } from "./status.js";
import { stop } from "./stop.js";
import { tasks } from "./tasks.js";
import { test } from "./test.js";
import { types } from "./types.js";
import { unpause } from "./unpause.js";
import { verify } from "./verify.js";
import { wait } from "./wait.js";
import { where } from "./where.js";
import { work } from "./work.js";

/** Every command, in the order in which a user meets them. */
export const COMMANDS: readonly Command[] = [
  init,
  help,
  read,
  edit,
  check,
  explain,
  where,
  diff,
  graph,
  design,
  proposals,
  decide,
  accept,
  decline,
  status,
  plan,
  types,
  scaffold,

  adopt,
  brief,
  test,
  work,
  evidence,
  inbox,
  answer,
  wait,
  tasks,
  cancel,
  done,
  logs,
  metrics,
  changes,
  approve,
  retry,
  pause,
  unpause,
  stop,
  land,
  verify,
  confirm,
  pr,
  run,
  resume,
  replay,
  serve,
  history,
  library,
  bundle,
  convert,
  clean,
  doctor,
];
