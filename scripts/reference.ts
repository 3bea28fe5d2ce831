// `npm run reference`: writes docs/commands.md and docs/findings.md from the source.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FINDINGS_FILE, findingsPage } from "./findings-page.js";
import { REFERENCE_FILE, referencePage } from "./reference-page.js";
import { REPOSITORY } from "./steps.js";

writeFileSync(join(REPOSITORY, REFERENCE_FILE), await referencePage());
writeFileSync(join(REPOSITORY, FINDINGS_FILE), await findingsPage());
