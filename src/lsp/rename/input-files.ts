// The files that hold a run's input. Nothing says whose they are, so their keys must tell.
import { join } from "node:path";
import { hasManifestExtension } from "../../manifest/files.js";
import type { Workflow } from "../../manifest/workflow.js";
import { cellStepsWithin } from "../../project/cells.js";
import { entryOf } from "../../schema/parts.js";
import type { MapSchema } from "../../schema/schema.js";
import { entriesOf, nameOf, type Form } from "../../syntax/form.js";
import { readTree } from "../../syntax/read.js";
import type { OpenFile } from "../cursor.js";
import { writtenFilesOf } from "./written-files.js";

const SETTINGS = /(^|\/)(\.|package(-lock)?\.|pnpm-|[jt]sconfig|mycelium\.)[^/]*$/;

/** Gives a workflow's data, from the files that mention this key. */
export function inputFilesWith(
  { open, project }: OpenFile,
  key: string,
): (workflow: Workflow) => Form[] {
  const { root, catalog, folders } = project;
  const isManifest = (file: string): boolean =>
    Object.values(folders).some((folder) => file.startsWith(`${folder}/`));
  const files = writtenFilesOf(project)
    .filter((file) => hasManifestExtension(file) && !isManifest(file) && !SETTINGS.test(file))
    .flatMap((file) => {
      const text = open.textOf(join(root, file));
      const data = text?.includes(key) ? readTree({ file, text }).root : undefined;
      if (!data) return [];
      const fitting = catalog
        .workflows()
        .filter((it) => takenBy(it).some((map) => fits(data, map)));
      const named = fitting.filter(({ id }) => file.includes(id));
      return { data, workflows: named.length > 0 ? named : fitting };
    });
  return (workflow) => files.flatMap((it) => (it.workflows.includes(workflow) ? it.data : []));
}

/** Elsewhere, a file with the right keys may still be another program's. */
export function isAmongInputs(file: string): boolean {
  return /(^|\/)inputs\//.test(file);
}

function takenBy(workflow: Workflow): MapSchema[] {
  return [workflow.input, ...cellStepsWithin(workflow).flatMap(({ cell }) => cell.resume ?? [])];
}

/** An input may lack a key on purpose, or have one too many, but not both. */
function fits(data: Form, map: MapSchema): boolean {
  const keys = entriesOf(data).map(({ key }) => nameOf(key) ?? "");
  const known = keys.filter((key) => entryOf(map, key));
  const isWhole = map.entries.every(({ key, optional }) => optional || keys.includes(key));
  return known.length > 0 && (isWhole || known.length === keys.length);
}
