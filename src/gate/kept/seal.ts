import { createHmac, randomBytes } from "node:crypto";
import { join } from "node:path";
import { stateHome } from "../../system/state-folder.js";
import { hasCode, readText, replaceText } from "../../system/text-file.js";

/** Signs what a pass rests on. */
export function sealer(): (grounds: unknown) => string {
  const key = sealingKey();
  return (grounds) => createHmac("sha256", key).update(JSON.stringify(grounds)).digest("base64url");
}

/** It lies where no sandbox shows it and no clone has it, so a line in the journal is not enough. */
function sealingKey(): string {
  const file = join(stateHome(), "verdict-key");
  const fresh = randomBytes(32).toString("hex");
  try {
    const known = readText(file);
    if (known) return known;
    replaceText(file, fresh, 0o600);
  } catch (error) {
    if (!hasCode(error, "EROFS", "EACCES", "EPERM")) throw error;
  }
  return fresh;
}
