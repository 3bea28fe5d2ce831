// The files that say what the application should do, and which cells cover each of their sections.
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { helpersUsedBy } from "../manifest/helpers.js";
import type { Cell } from "../manifest/workflow.js";
import { nearMiss } from "../syntax/near-miss.js";
import type { Outline, Section } from "../syntax/prose/outline.js";
import { withCommas } from "../syntax/words.js";
import { citationOf, faultOfFile, outlineOf } from "./contract/quotes.js";
import type { Project } from "./project.js";

/** docs/design.md states it. */
const MOST_BYTES = 5_000_000;

export interface Coverage {
  file: string;
  /** Why it cannot be read. It then has no sections. */
  fault?: string;
  /** Those with text of their own. A file with no heading is one section. */
  sections: CoveredSection[];
}

export interface CoveredSection {
  /** As `context` takes it. */
  citation: string;
  /** From 1. */
  line: number;
  /** Those that cite it, a section around it, or its file. */
  cells: string[];
}

/** Why a file cannot serve as a specification, if it cannot. */
export function faultOfSpecification(root: string, file: string): string | undefined {
  if (file.includes("#")) return `${file} has a # in its name, and so cannot be cited: rename it`;
  const path = join(root, file);
  const stats = existsSync(path) ? statSync(path) : undefined;
  if (stats?.isDirectory()) return `${file} is a folder: name the files in it`;
  if ((stats?.size ?? 0) > MOST_BYTES) {
    return `${file} has more than ${withCommas(MOST_BYTES)} bytes: split it`;
  }
  const fault = faultOfFile(root, file);
  if (fault !== undefined) return fault;
  const text = outlineOf(root, file).textOf();
  if (text === "") return `${file} is empty`;
  if (/\0|^%PDF-|^\{\\rtf/.test(text))
    return `${file} is not text: save it as Markdown or plain text`;
  return text.includes("\ufffd") ? `${file} is not in UTF-8: save it in that encoding` : undefined;
}

/** For a citation of a specification that leads nowhere: the one that may be meant. */
export function citationNear({ root, settings }: Project, name: string): string | undefined {
  const { file, anchor } = citationOf(name);
  if (!settings.specs.includes(file) || faultOfFile(root, file) !== undefined) return undefined;
  const anchors = outlineOf(root, file).sections.map((section) => section.anchor);
  const meant =
    nearMiss(anchor, anchors) ??
    anchors.find((it) => it.includes(anchor)) ??
    anchors.find((it) => anchor.includes(it));
  return meant && `${file}#${meant}`;
}

export function coverageOf(project: Project): Coverage[] {
  const { root, settings } = project;
  return [...new Set(settings.specs)].map((file) => {
    const fault = faultOfSpecification(root, file);
    if (fault !== undefined) return { file, fault, sections: [] };
    return { file, sections: coveredIn(file, outlineOf(root, file), usedCellsOf(project)) };
  });
}

export function uncoveredIn(coverage: readonly Coverage[]): CoveredSection[] {
  return coverage.flatMap(({ sections }) => sections.filter(({ cells }) => cells.length === 0));
}

/** Prompt cells among them. */
export function usedCellsOf({ catalog }: Project): Cell[] {
  const steps = catalog.workflows().flatMap((workflow) => [...workflow.steps.values()]);
  const cells = steps.flatMap((step) => (step.kind === "cell" ? step.cell : []));
  return [...cells, ...helpersUsedBy(cells)];
}

function coveredIn(file: string, outline: Outline, cells: readonly Cell[]): CoveredSection[] {
  // Those that cite the whole file stand under undefined, which is the parent of its top sections.
  const citing = new Map<Section | undefined, Set<string>>();
  for (const { id, context } of cells) {
    for (const cited of context.map(({ name }) => citationOf(name))) {
      if (cited.file !== file) continue;
      const section = cited.anchor === "" ? undefined : outline.sectionsAt(cited.anchor)[0];
      if (section || cited.anchor === "") {
        citing.set(section, (citing.get(section) ?? new Set<string>()).add(id));
      }
    }
  }
  const cellsOf = (section?: Section): string[] => [
    ...new Set([...(citing.get(section) ?? []), ...(section ? cellsOf(section.parent) : [])]),
  ];
  const sections = outline.sections.filter(({ hasOwnText }) => hasOwnText);
  if (sections.length === 0) return [{ citation: file, line: 1, cells: cellsOf() }];
  return sections.map((section) => {
    return {
      citation: `${file}#${section.anchor}`,
      line: section.line + 1,
      cells: cellsOf(section),
    };
  });
}
