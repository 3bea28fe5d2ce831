// Infers the contract of a function that the project has already. Nothing is run or written.
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { reachesOf } from "../../gate/checks/ambient.js";
import { DEFAULT_EXPORT, printImpl } from "../../manifest/read-impl.js";
import { codeOfCell, partsOfExport } from "../../project/cell-code.js";
import { cellsOfProject } from "../../project/cells.js";
import { exportFaultOf, pathFaultOf } from "../../project/impl-faults.js";
import { languageOf } from "../../project/language.js";
import type { Project } from "../../project/project.js";
import { readFunctionTypes } from "../../project/source-types/function-types.js";
import { nodesIn } from "../../project/source/syntax-tree.js";
import {
  exportedFunctionsOf,
  partsNeededBy,
  topLevelOf,
  type Part,
  type TopLevel,
} from "../../project/source/top-level.js";
import { listed } from "../../syntax/words.js";
import { Refusal } from "../../system/refusal.js";
import { idWord } from "../../system/shell-word.js";
import { slugOf } from "../../system/slug.js";
import { readText } from "../../system/text-file.js";
import { manifestOf } from "./manifest.js";
import { importAsTheyRun, namesThatLeadOutside } from "./outside.js";
import { withResources } from "./resources.js";
import { signatureOf, type Tags } from "./signature.js";

export interface Adoption {
  readonly cell: string;
  readonly workflow: string;
  /** The file of that workflow. */
  readonly manifest: string;
  /** By file: the manifest, and what changes with it. */
  readonly texts: ReadonlyMap<string, string>;
  /** The resources, and the names in its file, for which the gate needs a fake. */
  readonly needs: readonly string[];
  readonly warnings: readonly string[];
}

/** These can be allowed unasked, since a call does no harm by them. */
const HARMLESS = ["clock", "random", "env"] as const;

export function adoptionOf(
  project: Project,
  wish: { file: string; name: string; id?: string },
): Adoption {
  const { root } = project;
  const { file } = wish;
  const { text, code, name } = functionNamed(project, wish);
  const roots = partsOfExport(code, name);
  const declared = code.exports.get(name) ?? DEFAULT_EXPORT;
  const local = name !== DEFAULT_EXPORT ? name : declared !== DEFAULT_EXPORT ? declared : "adopted";
  const impl = printImpl({ file, name });
  const cell = cellIdFor(
    project,
    file,
    local === "adopted" ? posix.parse(file).name : local,
    wish.id,
  );
  const { workflow, manifest } = workflowFor(project, cell);

  const types = readFunctionTypes(root, file, name);
  const comment = docCommentOf(roots);
  const signature = signatureOf(impl, types, tagsIn(comment));
  const fakes = namesThatLeadOutside(join(root, file), name);
  const reaches = reachesOf(codeOfCell({ impl: { name, fakes } }, text));
  const parts = partsNeededBy(code, roots, fakes);
  if (importAsTheyRun(parts)) {
    const message = `${impl} calls import(), for which no fake can stand in. Import that module at the top of the file.`;
    throw new Refusal("usage", message);
  }
  const throws = parts.some(({ node }) =>
    nodesIn(node).some(({ type }) => type === "ThrowStatement"),
  );
  const written = manifestOf({
    workflow,
    id: cell,
    doc: types.doc,
    impl,
    signature,
    fakes,
    ambient: HARMLESS.filter((it) => reaches.includes(it)),
    mayThrow: throws || /@throws\b/.test(comment),
  });
  return {
    cell,
    workflow,
    manifest,
    texts: new Map([
      [manifest, written],
      ...withResources(project, { file, name, local }, signature.requires),
    ]),
    needs: [...signature.requires.keys(), ...fakes],
    warnings: signature.warnings,
  };
}

/** Without a name, a file that has no default export may have one function. */
function functionNamed(
  project: Project,
  { file, name: wish }: { file: string; name: string },
): { text: string; code: TopLevel; name: string } {
  const fault = pathFaultOf(project, file);
  if (fault !== undefined) throw new Refusal("usage", fault);
  if (languageOf(project))
    throw new Refusal(
      "usage",
      "A contract is inferred only in a TypeScript project. Write this one in a manifest.",
    );
  const text = readText(join(project.root, file));
  if (text === undefined) throw new Refusal("missing-file", `There is no file ${file}.`);
  const code = topLevelOf(text);
  if (!code) throw new Refusal("unreadable", `Correct the syntax error in ${file} first.`);
  const functions = exportedFunctionsOf(code).map(({ name }) => name);
  const [only = wish, another] = functions;
  const name =
    wish === DEFAULT_EXPORT && !code.exports.has(wish) && another === undefined ? only : wish;
  const { why, code: kind } = exportFaultOf(code, { file, name }) ?? {};
  if (why !== undefined) {
    const choice =
      kind === "missing-export" && functions.length > 0
        ? ` Its functions are ${listed(functions)}.`
        : "";
    throw new Refusal("unknown-name", why + choice);
  }
  const owner = [...cellsOfProject(project).values()].find(
    ({ files, impl }) =>
      files.source === file && (!impl || code.exports.get(impl.name) === code.exports.get(name)),
  );
  if (!owner) return { text, code, name };
  throw new Refusal(
    "usage",
    `${printImpl({ file, name })} belongs to the cell ${owner.id} already.`,
    [{ command: `mycelium test ${idWord(owner.id)}`, why: "has the gate judge it" }],
  );
}

/** Such as articles/find-article: the feature's folder, or else the file, and the function. */
function cellIdFor({ catalog }: Project, file: string, name: string, wish?: string): string {
  const words = (text: string): string =>
    text
      .replace(/(?<=[\p{Ll}\d])(?=\p{Lu})/gu, "-")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "");
  const { dir, name: stem } = posix.parse(file);
  const folder = posix.basename(dir);
  const groups = /^(|src|lib|app|utils?|helpers|services)$/.test(folder)
    ? [stem]
    : [folder, `${folder}-${stem}`];
  const ids =
    wish === undefined
      ? groups.map((group) => `${words(group)}/${words(name)}`)
      : [wish.replace(/^:/, "")];
  const free = ids.find(
    (id) => catalog.definitionsOf(id).length + catalog.workflowsWithId(id).length === 0,
  );
  if (free !== undefined) return free;
  throw new Refusal("bad-id", `The id ${ids[0]} is taken. Give another with --id.`);
}

function workflowFor(
  { root, catalog, folders }: Project,
  cell: string,
): { workflow: string; manifest: string } {
  const short = slugOf(cell.slice(cell.lastIndexOf("/") + 1));
  const manifestFor = (id: string): string => posix.join(folders.workflows, `${id}.yaml`);
  const workflow = [short, slugOf(cell), `${slugOf(cell)}-workflow`].find(
    (id) =>
      id !== cell &&
      catalog.definitionsOf(id).length + catalog.workflowsWithId(id).length === 0 &&
      !existsSync(join(root, manifestFor(id))),
  );
  if (workflow !== undefined) return { workflow, manifest: manifestFor(workflow) };
  throw new Refusal(
    "bad-id",
    `${manifestFor(short)} is there already. Give another name with --id.`,
  );
}

function docCommentOf(roots: readonly Part[]): string {
  const comment = roots[0]?.node.leadingComments?.findLast(({ value }) => value.startsWith("*"));
  return comment?.value.replace(/^[ \t]*\*/gm, "") ?? "";
}

function tagsIn(comment: string): Tags {
  const tags = comment
    .split(/(?:^|\s)@(?=\w)/)
    .slice(1)
    .map((tag) => tag.replace(/\s+/g, " ").trim());
  const parameters = tags.flatMap((tag) => {
    const [, name, words] = /^param (?:\{.*?\} )?\[?([\w$]+)\S* (?:- )?(.+)$/.exec(tag) ?? [];
    return name && words ? [[name, words] as const] : [];
  });
  const returns = tags
    .map((tag) => /^returns? (?:\{.*?\} ?)?(?:- )?(.*)$/.exec(tag)?.[1])
    .find(Boolean);
  return { parameters: new Map(parameters), returns };
}
