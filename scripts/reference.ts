// `npm run reference`: writes docs/commands.md, docs/findings.md and workflows/types from their sources.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { replaceText } from "../src/system/text-file.js";
import { FINDINGS_FILE, findingsPage } from "./findings-page.js";
import { lifeCycleTypes, TYPES_FOLDER } from "./life-cycle-types.js";
import { REFERENCE_FILE, referencePage } from "./reference-page.js";
import { REPOSITORY } from "./steps.js";

rmSync(join(REPOSITORY, TYPES_FOLDER), { recursive: true, force: true });
for (const [file, text] of lifeCycleTypes()) replaceText(join(REPOSITORY, file), text);
replaceText(join(REPOSITORY, REFERENCE_FILE), await referencePage());
replaceText(join(REPOSITORY, FINDINGS_FILE), await findingsPage());
