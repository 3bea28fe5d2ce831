import { join } from "node:path";
import type { ProjectCell } from "../project/cells.js";
import { faultOfFile } from "../project/contract/quotes.js";
import { whyNoHelper } from "../project/facts.js";
import { implFaultsIn } from "../project/impl-faults.js";
import type { Project } from "../project/project.js";
import { provides } from "../project/source/resource-declarations.js";
import type { Surroundings } from "../project/surroundings.js";
import { escapeAmong } from "../system/boundary.js";
import { Refusal } from "../system/refusal.js";
import { readText } from "../system/text-file.js";
import { digestIn } from "./marks.js";

/** What the conductor must see to before any worker can build this cell. */
export function obstacleTo(cell: ProjectCell, around: Surroundings): Refusal | undefined {
  return (
    missingFile(around.project, cell) ??
    obstacleToFiles(around.project, cell) ??
    missingFake(around, cell)
  );
}

/** A brief that left out a file which the manifest names would mislead its worker. */
export function missingFile(project: Project, cell: ProjectCell): Refusal | undefined {
  const absent = cell.uses
    .filter((file) => cell.helpers.every(({ files }) => files.source !== file))
    .filter((file) => faultOfFile(project.root, file) !== undefined);
  const [unknown] = absent.flatMap((name) => whyNoHelper(project, name) ?? []);
  if (unknown) return new Refusal("unknown-name", `Correct the "uses" of ${cell.id}. ${unknown}`);
  const [fault] = [
    ...cell.contracts
      .flatMap(({ quotes }) => quotes)
      .flatMap((quote) => (quote.text === undefined ? `"context", but ${quote.fault}` : [])),
    ...absent.map((file) => `"uses", but ${faultOfFile(project.root, file) ?? ""}`),
  ];
  if (fault === undefined) return undefined;
  return new Refusal("missing-file", `Correct the manifest: ${cell.id} has a ${fault}.`);
}

/** What keeps a cell's files from being written. */
export function obstacleToFiles(project: Project, cell: ProjectCell): Refusal | undefined {
  const { contract, source, test } = cell.files;
  return (
    badImpl(project, cell) ??
    escapeAmong(project.root, [contract, source, test]) ??
    foreignContract(project, cell)
  );
}

function badImpl(project: Project, { id, contracts }: ProjectCell): Refusal | undefined {
  const fault = implFaultsIn(project)(contracts[0].step.cell);
  if (!fault || fault.code === "missing-export") return undefined;
  return new Refusal("usage", `Correct the "impl" of ${id}: ${fault.why}`);
}

function foreignContract({ root }: Project, { id, files }: ProjectCell): Refusal | undefined {
  const written = readText(join(root, files.contract));
  if (written === undefined || written.trim() === "" || digestIn(written) !== undefined)
    return undefined;
  return new Refusal(
    "file-in-the-way",
    `Move ${files.contract} aside: Mycelium did not write it, and ${id} needs that name for its contract.`,
  );
}

function missingFake({ project, fakes }: Surroundings, cell: ProjectCell): Refusal | undefined {
  const unfaked = cell.requires.find((name) => !provides(fakes, name));
  const hasExamples = cell.contracts.some(({ step }) => step.cell.examples.length > 0);
  if (unfaked === undefined || !hasExamples || cell.language) return undefined;
  return new Refusal(
    "missing-file",
    `Add a fake for ${unfaked} to ${project.settings.paths.fakes}: the examples of ${cell.id} cannot run without one.`,
    [{ command: "mycelium scaffold", why: "writes that file, if it is not there" }],
  );
}
