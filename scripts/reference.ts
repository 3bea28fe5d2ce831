// `npm run reference`: writes docs/commands.md from the commands' definitions.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { REFERENCE_FILE, referencePage } from "./reference-page.js";
import { REPOSITORY } from "./steps.js";

writeFileSync(join(REPOSITORY, REFERENCE_FILE), await referencePage());
