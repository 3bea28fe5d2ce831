// Keeps the committed file of `$from` types in step with the manifests and the code.
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Finding } from "../../analysis/finding.js";
import { SourceTypes, sourceTypesText, type StoredType } from "../../manifest/source-types.js";
import { fromUsesIn, type FromUse } from "../../schema/from.js";
import { jsonEquals } from "../../schema/json-equality.js";
import { locationOf } from "../../syntax/source.js";
import { refuseEscapes } from "../../system/boundary.js";
import type { Program } from "../../system/processes/supervise.js";
import { Refusal } from "../../system/refusal.js";
import { replaceText } from "../../system/text-file.js";
import type { Project } from "../project.js";
import { changeOf } from "./changes.js";
import { readExports } from "./read-exports.js";

export interface Refreshed {
  /** Present where it was written or removed. */
  readonly file?: string;
  readonly types: {
    reference: string;
    change: "added" | "changed" | "same";
    notCarried: string[];
  }[];
  /** Of the types that could not be read. What the file held for those stays. */
  readonly findings: Finding[];
}

/** Reads the types that are new or whose code has changed, or `all`. This may run the project's code. */
export async function refreshTypes(
  project: Project,
  shell: Pick<Program, "env" | "signal">,
  all = false,
): Promise<Refreshed> {
  const { root, catalog } = project;
  const { file, stored, fault, schemaOf } = catalog.sourceTypes();
  const uses = fromUsesOf(project);
  if (fault && fault.kind !== "damaged") {
    if (uses.length === 0) return { types: [], findings: [] };
    throw new Refusal(
      fault.kind === "newer" ? "newer-format" : "file-in-the-way",
      `${fault.message}.`,
    );
  }
  const references = [...new Set(uses.map(({ reference }) => reference))];
  const due = references.filter((reference) => {
    const type = stored.get(reference);
    return all || !type || typeof schemaOf(reference) === "string" || changeOf(root, type);
  });
  const read = await readExports(root, due, shell);
  // A half-typed manifest hides what it uses.
  const isWhole = catalog.manifests().every((it) => catalog.documentIn(it)?.complete);
  const next = new Map([...stored].filter(([it]) => !isWhole || references.includes(it)));
  const types: Refreshed["types"] = [];
  const faults = new Map<string, string>();
  for (const [reference, type] of read) {
    const checked = typeof type === "string" ? type : (faultIn(reference, type) ?? type);
    if (typeof checked === "string") {
      faults.set(reference, checked);
      continue;
    }
    const before = stored.get(reference);
    const change = !before
      ? "added"
      : jsonEquals(before.schema, checked.schema)
        ? "same"
        : "changed";
    types.push({ reference, change, notCarried: checked.notCarried });
    next.set(reference, checked);
  }
  const findings = uses.flatMap(({ reference, span }): Finding[] => {
    if (!faults.has(reference)) return [];
    const message = `${reference} cannot be read. ${faults.get(reference) ?? ""}`;
    return [{ severity: "error", code: "unread-type", message, ...locationOf(span) }];
  });
  // A formatter's layout and order of keys stay, as long as the content does.
  const contentOf = (all: typeof stored): unknown => JSON.parse(sourceTypesText(all));
  const isSame = jsonEquals(contentOf(next), contentOf(stored));
  if (isSame && (!fault || faults.size > 0)) return { types, findings };
  refuseEscapes(root, [file]);
  if (next.size > 0) replaceText(join(root, file), sourceTypesText(next));
  else rmSync(join(root, file));
  catalog.forget(file);
  return { file, types, findings };
}

/** In the manifests' folders, and in the fragments that workflows take from elsewhere. */
export function fromUsesOf({ catalog }: Project): FromUse[] {
  const steps = catalog.workflows().flatMap(({ steps }) => [...steps.values()]);
  const files = new Set([...catalog.manifests(), ...steps.map(({ span }) => span.source.file)]);
  return [...files].flatMap((file) => {
    const document = catalog.documentIn(file);
    return document?.kind ? fromUsesIn(document.root) : [];
  });
}

/** Nothing is written that could not be read back. */
function faultIn(reference: string, type: StoredType): string | undefined {
  const schema = new SourceTypes("It", sourceTypesText(new Map([[reference, type]]))).schemaOf(
    reference,
  );
  return typeof schema === "string" ? `${schema}.` : undefined;
}
