// A digest of all that the gate's verdict on a cell rests on.
import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { dirname, join, posix, resolve } from "node:path";
import type { Reach } from "../../journal/kept.js";
import { placeOfHelper } from "../../manifest/helpers.js";
import { canonical } from "../../manifest/meaning.js";
import { cellsOfProject, filesOnlyOf, termsOf, type ProjectCell } from "../../project/cells.js";
import type { Contract } from "../../project/contract/contract.js";
import { examplesOf } from "../../project/contract/samples.js";
import { manifestFilesOf } from "../../project/manifest-files.js";
import { nodeOf } from "../../project/programs.js";
import type { Project } from "../../project/project.js";
import { provides } from "../../project/source/resource-declarations.js";
import { AMBIENT_SCRIPT, FOR_PEOPLE, SCRIPT } from "../../project/source/file-kinds.js";
import { contractFileOf } from "../../scaffold/templates.js";
import { remembering } from "../../syntax/remembering.js";
import { digestOf } from "../../system/digest.js";
import { fileIn, HISTORY_FOLDER } from "../../system/file-names.js";
import { shippedFile } from "../../system/installation.js";
import { environmentForTests } from "../../system/processes/environment.js";
import type { Checkout } from "../checkout.js";
import { lastInstallIn, stampOf, stampsIn } from "../checks/packages.js";
import { receivedInputsOf } from "../inputs/received.js";
import { modulesAbove, packageFoldersOf } from "../packages/installed.js";
import { hasSystemSandbox } from "../runners/confinement.js";
import { CheckoutFiles, DECLARATIONS, stemOf } from "./checkout-files.js";
import { reachOf } from "./reach.js";
import { reachOfRunner, type RunnerReach } from "./runner-reach.js";

/** What no checkout changes. It is worked out once for a command, and again after an install. */
interface Constants {
  readonly digest: string;
  readonly manifests: ReadonlySet<string>;
  readonly ofCells: ReadonlySet<string>;
  /** By a file's stem, the cells and helpers that live there. Who may import a file hangs on that. */
  readonly owners: ReadonlyMap<string, readonly string[]>;
  /** By the workflow, a digest of its cells' examples. */
  readonly examples: ReadonlyMap<string, string>;
}

const constants = new WeakMap<Project, Constants & { install: string }>();

/** For one checkout, as it is now. */
export class Grounds {
  private readonly files: CheckoutFiles;
  private readonly constants: Constants;
  /** The files that bear on every cell, whatever it imports. */
  private readonly common: readonly string[];
  private readonly ofCommon: string;
  private ofAll?: string;
  private runner?: RunnerReach;

  constructor(private readonly checkout: Checkout) {
    const { project } = checkout.around;
    this.files = new CheckoutFiles(checkout);
    const prefix = fileIn(this.files.top, checkout.folder);
    const [known, install] = [
      constants.get(project),
      lastInstallIn(modulesAbove(resolve(project.root))),
    ];
    this.constants = known?.install === install ? known : constantsOf(checkout, prefix);
    constants.set(project, { ...this.constants, install });
    this.common = commonAmong(this.files, prefix, this.constants);
    this.ofCommon = this.digestOfFiles(this.common);
  }

  reachOf(cell: ProjectCell): Reach | undefined {
    const { checkout, files, common } = this;
    this.runner ??= reachOfRunner(checkout, files, common);
    return reachOf(cell, checkout, files, common, this.runner);
  }

  digestOf(cell: ProjectCell, { stems, seesAll, readsClock }: Reach): string {
    return hashOf([
      [this.constants.digest, this.ofCommon],
      this.digestOfContract(cell),
      stems.map((stem) => this.constants.owners.get(stem)),
      this.digestOfFiles(this.filesWith(stems)),
      seesAll && (this.ofAll ??= this.digestOfAll()),
      readsClock && new Date().toDateString(),
    ]);
  }

  /** Of the real values that the gate starts its search from, besides the cell's own examples. */
  readonly seedsOf = remembering(({ id, workflows }: ProjectCell): string[] => {
    const examples = workflows.map((workflow) => this.constants.examples.get(workflow));
    const received = receivedInputsOf(this.checkout.around.project, id);
    return [examples, ...received].map((seed) => digestOf(JSON.stringify(seed)));
  });

  /** False where a file was saved since the digest was taken, so that the gate may have seen another. */
  areUntouched({ stems, seesAll }: Reach): boolean {
    const { files } = this;
    return files.areUntouched(seesAll ? files.all : [...this.common, ...this.filesWith(stems)]);
  }

  /** The same of these files, whose paths are from the project's root. */
  areFilesUntouched(some: readonly string[]): boolean {
    const { files, checkout } = this;
    return files.areUntouched(some.map((file) => fileIn(files.top, join(checkout.folder, file))));
  }

  private readonly digestOfContract = remembering((cell: ProjectCell): string => {
    const { around } = this.checkout;
    return hashOf([
      [cell.id, termsOf(cell), contractFileOf(cell, around)],
      cell.contracts.map(finePrintOf),
      cell.requires.map((name) => provides(around.fakes, name)),
    ]);
  });

  private filesWith(stems: readonly string[]): string[] {
    return stems.flatMap((stem) => this.files.withStem(stem));
  }

  /** A clean checkout has no repository and no empty folder, so a test may pass only in the user's. */
  private digestOfAll(): string {
    const { files, checkout } = this;
    const isUsers = checkout.folder === checkout.around.project.root;
    return hashOf([isUsers, files.folders, this.digestOfFiles(files.all)]);
  }

  private digestOfFiles(files: readonly string[]): string {
    return hashOf(files.map((file) => [file, this.files.versionOf(file).digest]));
  }
}

/** What the gate heeds, and a contract's digest leaves out since it makes no cell stale. */
function finePrintOf({ step, routing }: Contract): string {
  const outcomes = routing.outcomes.map((it) => [it.label, it.schema, it.predicate?.text]);
  return canonical([step.cell.input, step.cell.output, outcomes], { isForRuns: true });
}

/** Settings, lockfiles, data, global types and the like. Of the repository's other packages, only types and JSON. */
function commonAmong(
  files: CheckoutFiles,
  prefix: string,
  { manifests, ofCells }: Constants,
): string[] {
  const root = posix.join("/", prefix, "/");
  const elsewhere = files.all
    .filter((file) => file.endsWith("/package.json"))
    .map((file) => `/${posix.dirname(file)}/`)
    .filter((folder) => !folder.startsWith(root) && !root.startsWith(folder));
  return files.all.filter((file) => {
    if (DECLARATIONS.test(file) || /(^|\/)tsconfig[^/]*\.json$/.test(file)) return true;
    if (manifests.has(file) || FOR_PEOPLE.test(file) || file.includes(HISTORY_FOLDER)) return false;
    if (elsewhere.some((folder) => `/${file}`.startsWith(folder))) {
      // A tsconfig may extend a file of any name there, and take in its global types.
      if (files.ignored.has(file)) return false;
      return file.endsWith(".json") || (SCRIPT.test(file) && files.versionOf(file).declaresGlobals);
    }
    // Tools write logs and caches that git ignores, but also read such a file as .env.
    if (files.ignored.has(file))
      return AMBIENT_SCRIPT.test(file) && root.startsWith(posix.join("/", dirname(file), "/"));
    if (!SCRIPT.test(file) || (AMBIENT_SCRIPT.test(file) && !ofCells.has(file))) return true;
    return files.versionOf(file).declaresGlobals;
  });
}

function constantsOf(checkout: Checkout, prefix: string): Constants {
  const { project } = checkout.around;
  const fromTop = (file: string): string => posix.join(prefix, file);
  const cells = [...cellsOfProject(project).values()];
  const owners = new Map<string, string[]>();
  const own = (file: string, ...owner: unknown[]): void => {
    const stem = stemOf(fromTop(file));
    owners.set(stem, [...(owners.get(stem) ?? []), JSON.stringify(owner)]);
  };
  for (const { id, files, impl, isHelper, helpers } of cells) {
    const used = helpers.map((helper) => helper.id);
    for (const file of [files.source, files.contract]) own(file, id, impl, isHelper, used);
  }
  for (const definition of project.catalog.functions()) {
    const place = placeOfHelper(definition);
    if (place) own(place.file, definition.id.name, place.name);
  }
  const examples = new Map<string, string>();
  for (const { workflows, contracts } of cells) {
    const written = contracts.flatMap(examplesOf);
    for (const id of written.length > 0 ? workflows : [])
      examples.set(id, hashOf([examples.get(id), written]));
  }
  return {
    digest: digestOfMachine(checkout),
    manifests: new Set(manifestFilesOf(project).map(fromTop)),
    ofCells: new Set(cells.flatMap(filesOnlyOf).map(fromTop)),
    owners,
    examples,
  };
}

/** The settings, the variables that code gets, the sandbox, the time zone, Node, Mycelium and each installed file. */
function digestOfMachine(checkout: Checkout): string {
  const { around, env } = checkout;
  const { root, settings } = around.project;
  const variables = Object.entries(environmentForTests(env, settings.sandbox.env))
    .filter(([name]) => name !== "MYCELIUM_SLOT")
    .sort();
  const ours = readdirSync(shippedFile("dist"))
    .filter((name) => SCRIPT.test(name))
    .map((name) => shippedFile(join("dist", name)));
  const packages = new Set([...packageFoldersOf(root), ...modulesAbove(resolve(root))]);
  return hashOf([
    [settings, around.runner, variables, hasSystemSandbox(checkout), process.version],
    new Date().getTimezoneOffset(),
    [nodeOf(root, env), ...ours].map((path) => [path, stampOf(path)]),
    [...stampsIn([...packages])],
  ]);
}

function hashOf(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("base64url");
}
