import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Facts } from "../analysis/check.js";
import type { Finding } from "../analysis/finding.js";
import { fieldOf } from "../syntax/form.js";
import { nearMiss } from "../syntax/near-miss.js";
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
import { citationNear } from "./specifications.js";

/** What the checker can learn from a project's source, without running any of it. */
export function factsOf(project: Project): Facts {
  const declared = declaredResources(project);
  return {
    declaredResources: declared?.complete ? new Set(declared.members.keys()) : undefined,
    implFault: implFaultsIn(project),
    typeChange: typeChangesIn(project),
    helperFault: (name) => whyNoHelper(project, name),
    fileFault: (key, name) => {
      if (key === "uses") return faultOfFile(project.root, name);
      const quote = quoteOf(project.root, name);
      if (quote.text !== undefined) return undefined;
      const meant = citationNear(project, name);
      return meant === undefined ? quote.fault : `${quote.fault} (the nearest is ${meant})`;
    },
  };
}

/** For a name under `uses` that leads nowhere. Undefined where it is written like a file's. */
export function whyNoHelper({ root, catalog, folders }: Project, name: string): string | undefined {
  if (/\.\w+$|^[./]|[\\\p{Cc}]/u.test(name) || existsSync(join(root, name))) return undefined;
  const [inline] = catalog.definitionsOf(name);
  if (inline) {
    const { file } = inline.document.source;
    return `${name} is defined in ${file}. To make it a helper, move its contract to ${folders.contracts}/.`;
  }
  const ids = catalog.contracts().map(({ id }) => id);
  const meant = nearMiss(name, ids) ?? ids.find((id) => id.endsWith(`/${name}`));
  const hint = meant === undefined ? "" : ` Did you mean ${meant}?`;
  return `No contract in ${folders.contracts}/ has the id ${name}, and there is no such file.${hint}`;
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
