import { join } from "node:path";
import type { Failure } from "../journal/events.js";
import type { Journal } from "../journal/journal.js";
import type { ProjectCell } from "../project/cells.js";
import { contractSections } from "../project/contract/text.js";
import { fileIn } from "../project/project.js";
import type { Settings } from "../project/settings.js";
import { withImports } from "../project/source/dependencies.js";
import { digestOf } from "../system/digest.js";
import { readText } from "../system/text-file.js";
import { codeDigestOf, sharedFilesOf, type Fingerprint } from "./verification.js";

/** Of the cell as it stands in a copy of the project's root, with all that it imports. */
export function fingerprintOf(cell: ProjectCell, settings: Settings, folder: string): Fingerprint {
  const read = (file: string): string | undefined => readText(join(folder, file));
  const { contract, source, test } = cell.files;
  const sharedFiles = withImports(
    [source, test, ...sharedFilesOf(cell, settings)].map((file) => join(folder, file)),
  )
    .map((path) => fileIn(folder, path))
    .filter((file) => ![contract, source, test].includes(file));
  const shared = digestOf(...sharedFiles.map(read));
  return {
    cell: cell.id,
    code: codeDigestOf(cell, read),
    contract: cell.digest,
    shared,
    sharedFiles,
  };
}

/** Remembers a verdict by content, so that `status` need run nothing. */
export function recordVerdict(
  journal: Journal,
  cell: ProjectCell,
  verdict: Fingerprint & { failure?: Failure; delivered: boolean },
): void {
  const contractText = verdict.failure ? undefined : contractSections(cell);
  journal.append({ type: "verdict", ...verdict, contractText });
}
