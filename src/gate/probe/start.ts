// Starts a probe with a cell in it: in a host of our own where that can load it, and else in the project's runner.
import { join } from "node:path";
import type { Failure } from "../../journal/events.js";
import { importClauseOf, placeOfCell } from "../../project/cell-code.js";
import { withImports } from "../../project/source/dependencies.js";
import { provides } from "../../project/source/resource-declarations.js";
import { importPath } from "../../project/surroundings.js";
import { DIALECTS } from "../../scaffold/test-dialects.js";
import { shippedFile } from "../../system/installation.js";
import { compiledModulesOf } from "../../system/loader/compiled-modules.js";
import { readText } from "../../system/text-file.js";
import { codeIn, type CellInCheckout } from "../checkout.js";
import { mayUseNetwork } from "../runners/confinement.js";
import { temporaryNameFor, withFiles } from "../runners/temporary-files.js";
import { runNode, runTestFile } from "../runners/test-run.js";
import { withRoomForFakes, type Instrumented } from "./instrument.js";
import { ProbeProcess } from "./probe-process.js";

type Start = Started | { readonly failure: Omit<Failure, "check"> };

export interface Started {
  readonly process: ProbeProcess;
  readonly isHost: boolean;
}

/** The files that stand for the cell's own, by name. */
interface Copies {
  readonly traced?: string;
  readonly faked?: string;
}

/** Without `code`, every copy of the cell is the real one. */
export function startProbe(subject: CellInCheckout, code?: Instrumented): Promise<Start> {
  const { impl, files } = subject.cell;
  // The cell's own file is not even loaded where that would open the real thing.
  const fakedText = impl?.fakes.length
    ? (withRoomForFakes(codeIn(subject), impl) ?? "")
    : undefined;
  const traced = code && temporaryNameFor(files.source);
  const faked = fakedText === undefined ? undefined : temporaryNameFor(files.source);
  const texts = {
    ...(traced && { [traced]: code.text }),
    ...(faked && { [faked]: fakedText ?? "" }),
  };
  // The files go once they are loaded, so that the project's own commands never meet them.
  return withFiles(subject.folder, texts, async () => {
    const inHost = needsRunner(subject) ? undefined : await startInHost(subject, { traced, faked });
    return inHost ?? startInRunner(subject, { traced, faked });
  });
}

/** A cell that may use the network has another sandbox. */
export function spareHostsFor({ cell, hosts }: CellInCheckout): ProbeProcess[] | undefined {
  return mayUseNetwork(cell) ? undefined : hosts?.spares;
}

export function tooLongFor({ around }: CellInCheckout): string {
  return `did not end within ${around.project.settings.testSeconds} s`;
}

/** Undefined where it does not load there. The runner then says why. */
async function startInHost(subject: CellInCheckout, copies: Copies): Promise<Start | undefined> {
  const { cell, folder } = subject;
  const file = temporaryNameFor(cell.files.test);
  const modules = await withFiles(
    folder,
    { [file]: subjectSource(subject, copies, "export ") },
    () => compiledModulesOf(join(folder, file), { folder, trusted: [] }),
  );
  if (!modules) return undefined;
  const process = spareHostsFor(subject)?.pop() ?? newHost(subject);
  const isLoaded = await closingUnless(
    process,
    process.ask({ kind: "load", modules }, subject.signal),
  );
  if (isLoaded) return { process, isHost: true };
  const isHung = isLoaded === undefined && process.output === undefined;
  return isHung
    ? { failure: { summary: `Loading it ${tooLongFor(subject)}.`, detail: "" } }
    : undefined;
}

function newHost(subject: CellInCheckout): ProbeProcess {
  const host = new ProbeProcess(limitOf(subject));
  const args = ["--experimental-vm-modules", shippedFile("dist/probe-host.cjs"), host.folder];
  host.start((signal) => runNode({ ...subject, signal }, args, { isLarge: true, talk: host.talk }));
  return host;
}

async function startInRunner(subject: CellInCheckout, copies: Copies): Promise<Start> {
  const { cell, around } = subject;
  const file = temporaryNameFor(cell.files.test);
  const dialect = needsRunner(subject) ? DIALECTS[around.runner] : undefined;
  const process = new ProbeProcess(limitOf(subject));
  const serve = `${shippedProgram("probe")}.serve(${JSON.stringify(process.folder)}, subject)`;
  const text = `${subjectSource(subject, copies, "")}
import { createRequire } from "node:module";
${dialect ? [...dialect.imports, dialect.patientTest(`() => ${serve}`)].join("\n") : serve}
`;
  const isLoaded = await withFiles(subject.folder, { [file]: text }, () => {
    process.start((signal) =>
      runTestFile({ ...subject, signal }, file, { isPatient: true, ours: [file], isLarge: true }),
    );
    return closingUnless(process, process.ask(undefined, subject.signal));
  });
  if (isLoaded) return { process, isHost: false };
  const { output = "" } = process;
  const ending = process.output === undefined ? tooLongFor(subject) : "ended the process";
  const summary = output === "" ? `Loading it ${ending}.` : "It does not load.";
  return { failure: { summary, detail: output } };
}

async function closingUnless(
  process: ProbeProcess,
  loading: Promise<boolean | undefined>,
): Promise<boolean | undefined> {
  if (!(await loading.catch(() => false))) await process.close();
  return loading;
}

function limitOf({ around }: CellInCheckout): number {
  return around.project.settings.testSeconds * 1000;
}

/** An expression for the exports of one of our programs, in a file that the gate writes. */
export function shippedProgram(name: "probe" | "scenarios"): string {
  const path = JSON.stringify(shippedFile(`dist/${name}.cjs`));
  return `createRequire(${path})(${path})`;
}

/** A module, beside the cell's test, that declares the probe's `subject`. */
function subjectSource(checkout: CellInCheckout, { traced, faked }: Copies, lead: string): string {
  const { cell, around } = checkout;
  const from = (file: string): string => importPath(around, cell.files.test, file);
  const { requires, impl, isSynchronous } = cell;
  const facts = { requires, call: impl?.call, isSynchronous, hasFakesInFile: faked !== undefined };
  const real = faked
    ? `{ instantiate as real } from ${from(faked)}`
    : `${importClauseOf(cell, "real")} from ${from(cell.files.source)}`;
  const what = impl ? placeOfCell(cell) : "The cell's default export";
  return `// @ts-nocheck
import ${real};
${traced ? `import { instantiate } from ${from(traced)};` : `const instantiate = ${faked ? "real" : "() => real"};`}
${hasFakes(checkout) ? `import { fakes } from ${from(around.project.settings.paths.fakes)};` : "const fakes = {};"}
if (typeof real !== "function") throw new Error(${JSON.stringify(`${what} is not a function.`)});
${lead}const subject = { ...${JSON.stringify(facts)}, real, instantiate, fakes };`;
}

function hasFakes({ cell, around }: CellInCheckout): boolean {
  return cell.requires.some((name) => provides(around.fakes, name));
}

/** Node's runner slows every promise, so it is left out unless the fakes may have given it a hook. */
function needsRunner(checkout: CellInCheckout): boolean {
  const { around, folder } = checkout;
  if (around.runner !== "node") return true;
  const fakes = hasFakes(checkout) ? [join(folder, around.project.settings.paths.fakes)] : [];
  return withImports(fakes, { withTypes: false }).some((path) =>
    readText(path)?.includes("node:test"),
  );
}
