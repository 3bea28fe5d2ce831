// The generated contracts that no cell has any more, as when `impl` names another file or export.
import { existsSync, rmSync } from "node:fs";
import { join, posix } from "node:path";
import { cellsOfProject, type ProjectCell } from "../project/cells.js";
import { filesOfProject, isCode } from "../project/project-files.js";
import type { Project } from "../project/project.js";
import { importResolver, importsIn, type Import } from "../project/source/imports.js";
import { importPath, surroundingsOf } from "../project/surroundings.js";
import { rewriteText } from "../system/rewrite-text.js";
import { readText } from "../system/text-file.js";
import { digestIn } from "./marks.js";
import type { ScaffoldedFile } from "./scaffold.js";

export interface LeftoverContract {
  readonly file: string;
  /** The cell whose contract it was, where that is known. */
  readonly heir?: ProjectCell;
  /** The files that still import it. */
  readonly importers: readonly string[];
}

/** One that is still imported, as by the code of a cell that was taken out, counts only where it has an heir. */
export function leftoverContractsOf(project: Project): LeftoverContract[] {
  const { root, catalog, settings } = project;
  if (catalog.manifests().some((file) => catalog.documentIn(file)?.complete === false)) return [];
  const cells = [...cellsOfProject(project).values()];
  const wanted = new Set(cells.map(({ files }) => files.contract));
  const places = [settings.paths.cells, settings.paths.tests, ...wanted];
  const tops = new Set(places.map((place) => place.replace(/\/.*/, "")));
  const code = filesOfProject(root, (top) => tops.has(top)).filter(isCode);
  const textOf = (file: string): string => readText(join(root, file)) ?? "";
  return code
    .filter((file) => file.endsWith(".contract.ts") && !wanted.has(file))
    .flatMap((file) => {
      const digest = digestIn(textOf(file));
      if (digest === undefined) return [];
      const importers = code.filter((it) => importsOf(file, join(root, it), textOf(it), root)[0]);
      const heir = cells.find((cell) => cell.digest === digest);
      return importers.length === 0 || heir ? { file, heir, importers } : [];
    });
}

/** Whatever imports one then imports the contract that has taken its place. */
export function removeLeftoverContracts(project: Project): ScaffoldedFile[] {
  const { root } = project;
  const around = surroundingsOf(project);
  return leftoverContractsOf(project).flatMap(({ file, heir, importers }): ScaffoldedFile[] => {
    if (heir && !existsSync(join(root, heir.files.contract))) return [];
    for (const importer of importers) {
      const path = join(root, importer);
      const specifier = importPath(around, importer, heir?.files.contract ?? file);
      rewriteText(path, (text) =>
        importsOf(file, path, text, root).reduceRight(
          (rest, { start, end }) =>
            rest.slice(0, start + 1) + specifier.slice(1, -1) + rest.slice(end - 1),
          text,
        ),
      );
    }
    rmSync(join(root, file));
    return [
      ...importers.map((it) => ({ file: it, role: "source", action: "updated" }) as const),
      { file, role: "contract", action: "removed" },
    ];
  });
}

function importsOf(contract: string, importer: string, text: string, root: string): Import[] {
  if (!text.includes(posix.basename(contract, ".ts"))) return [];
  const candidatesOf = importResolver(importer);
  return importsIn(text).filter(({ specifier }) =>
    candidatesOf(specifier).includes(join(root, contract)),
  );
}
