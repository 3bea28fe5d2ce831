import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Facts } from "../analysis/check.js";
import type { Finding } from "../analysis/finding.js";
import { fieldOf } from "../syntax/form.js";
import { readTree } from "../syntax/read.js";
import { locationOf } from "../syntax/source.js";
import { inQuotes } from "../syntax/spelling.js";
import { readSourceText } from "../system/text-file.js";
import { faultOfFile, quoteOf } from "./contract/quotes.js";
import { implFaultsIn } from "./impl-faults.js";
import type { Project } from "./project.js";
import { SETTINGS_FILE } from "./settings.js";
import { typeChangesIn } from "./source-types/changes.js";
import { declaredResources } from "./source/resource-declarations.js";

/** What the checker can learn from a project's source, without running any of it. */
export function factsOf(project: Project): Facts {
  const declared = declaredResources(project);
  return {
    declaredResources: declared?.complete ? new Set(declared.members.keys()) : undefined,
    implFault: implFaultsIn(project),
    typeChange: typeChangesIn(project),
    fileFault: (key, name) => {
      if (key === "uses") return faultOfFile(project.root, name);
      const quote = quoteOf(project.root, name);
      return quote.text === undefined ? quote.fault : undefined;
    },
  };
}

/** The folders of manifests that the settings name, and that are not there. */
export function missingFolders({ root, settings }: Project): Finding[] {
  return (["workflows", "fragments", "contracts"] as const).flatMap((kind): Finding[] => {
    const folder = settings.paths[kind];
    if (folder === undefined) return [];
    const path = join(root, folder);
    if (existsSync(path) && statSync(path).isDirectory()) return [];
    const source = { file: SETTINGS_FILE, text: readSourceText(join(root, SETTINGS_FILE)) ?? "" };
    const written = fieldOf(fieldOf(readTree(source).root, "paths"), kind);
    return [
      {
        // Git keeps no empty folder, and a project needs no fragments or contracts.
        severity: kind === "workflows" ? "error" : "warning",
        code: "missing-file",
        message: `paths.${kind} is ${inQuotes(folder)}, but there is no such folder, so no ${kind} are read. Correct the setting, or make the folder.`,
        ...locationOf(written ?? { source, start: 0, end: 0 }),
      },
    ];
  });
}
