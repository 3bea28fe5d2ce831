// A proposal's edits as patches: to show, and to carry over to files that have changed since.
import { join } from "node:path";
import { applyPatch, createTwoFilesPatch, FILE_HEADERS_ONLY, structuredPatch } from "diff";
import { readText } from "../system/text-file.js";
import type { Edit, Proposal } from "./proposal.js";
import { digestOfSpecification } from "./specification.js";

/** A unified diff, which `git apply` takes in the project's root. */
export function diffOf(edits: readonly Edit[]): string {
  return edits
    .map(({ file, before, after }) => {
      const from = before === undefined ? "/dev/null" : `a/${file}`;
      const to = after === undefined ? "/dev/null" : `b/${file}`;
      const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
      return createTwoFilesPatch(
        from,
        to,
        before ?? "",
        after ?? "",
        undefined,
        undefined,
        options,
      );
    })
    .join("");
}

/** The files that are neither as the conductor found them nor as it would leave them. */
export function outdatedIn(root: string, { edits, specs }: Proposal): string[] {
  return [
    ...edits.filter(
      ({ file, before, after }) => ![before, after].includes(readText(join(root, file))),
    ),
    ...specs.filter(({ file, digest }) => digest !== digestOfSpecification(root, file)),
  ].map(({ file }) => file);
}

/** The edits as they apply to the manifests of today, and those that no longer do. */
export function carriedOver(
  edits: readonly Edit[],
  manifests: ReadonlyMap<string, string>,
): { carried: Edit[]; conflicting: Edit[] } {
  const [carried, conflicting]: [Edit[], Edit[]] = [[], []];
  for (const edit of edits) {
    const { file, before, after } = edit;
    const now = manifests.get(file);
    if (now === after) continue;
    if (now === before) {
      carried.push(edit);
      continue;
    }
    const patched =
      now !== undefined &&
      before !== undefined &&
      after !== undefined &&
      applyPatch(now, structuredPatch(file, file, before, after, "", "", { context: 2 }));
    if (patched === false) conflicting.push(edit);
    else carried.push({ file, before: now, after: patched });
  }
  return { carried, conflicting };
}
