import { entriesOf, fieldOf, nameOf, textOf } from "../../syntax/form.js";
import { spellingOf, type Spelling } from "../../syntax/spelling.js";
import { Catalog } from "../catalog.js";
import type { Document } from "../document.js";
import { Documents } from "../documents.js";
import type { ManifestFiles } from "../files.js";
import { ROOTS } from "../grammar.js";
import { Comments } from "./comments.js";
import { surroundingsIn, type Loss, type Surroundings } from "./context.js";
import { translate } from "./translate.js";
import { writeEdn } from "./write-edn.js";
import { writeJson } from "./write-json.js";
import { writeYaml } from "./write-yaml.js";

/** A file's new name and text. Where the name stays, only a fragment's `ref` in it has changed. */
export interface Rewrite {
  readonly from: string;
  readonly to: string;
  readonly text: string;
}

export interface Conversion {
  readonly rewrites: readonly Rewrite[];
  readonly losses: readonly Loss[];
}

const WRITERS = { edn: writeEdn, yaml: writeYaml, json: writeJson };

/** These manifests in another spelling. Those that have it already, or cannot be read, are left. */
export function convert(
  manifests: ManifestFiles,
  files: readonly string[],
  to: Spelling,
): Conversion {
  const catalog = new Catalog(manifests);
  const wanted = files.filter(
    (file) => spellingOf(file) !== to && catalog.documentIn(file)?.complete,
  );
  const renamed = (path: string): string => path.replace(/\.\w+$/, `.${to}`);
  const documents = new Documents(manifests);
  const refTo = (ref: string): string =>
    wanted.includes(documents.fileOfRef(ref) ?? "") ? renamed(ref) : ref;
  const surroundings = { ...surroundingsIn(catalog), refTo };
  const losses: Loss[] = [];
  const rewrites = [...new Set([...wanted, ...catalog.manifests()])].flatMap((from) => {
    const document = catalog.documentIn(from);
    const isWanted = wanted.includes(from);
    const text =
      document &&
      (isWanted ? respelt(document, to, surroundings, losses) : withRefs(document, refTo));
    return text === undefined ? [] : { from, to: isWanted ? renamed(from) : from, text };
  });
  return { rewrites, losses };
}

function respelt(
  { root, kind, problems, shared, sourceType }: Document,
  to: Spelling,
  surroundings: Surroundings,
  losses: Loss[],
): string | undefined {
  if (!root || !kind) return undefined;
  const lose = (of: Loss["of"], span: Loss["span"], message: string): void => {
    losses.push({ of, span, message });
  };
  for (const { span } of problems) lose("annotation", span, "Only the first of this key is kept.");
  const comments = new Comments(root);
  const [first] = comments.all;
  if (first && to === "json") {
    lose("comment", first.span, `JSON has no comments, and this file has ${comments.all.length}.`);
  }
  const header = comments.before(root.start);
  const piece = translate(root, ROOTS[kind], {
    ...surroundings,
    to,
    names: new Map(),
    definitions: new Set(),
    shared,
    sourceType,
    comments,
    lose,
  });
  return WRITERS[to]({ header, root: piece, footer: comments.before(Infinity) });
}

/** The text of a workflow that stays, with the new extensions of its fragments. */
function withRefs({ root, source }: Document, refTo: Surroundings["refTo"]): string | undefined {
  const refs = entriesOf(fieldOf(root, "fragments")).flatMap(
    ({ value }) => fieldOf(value, "ref") ?? [],
  );
  let { text } = source;
  for (const ref of [...new Set(refs)].sort((a, b) => b.start - a.start)) {
    const path = nameOf(ref) ?? "";
    if (refTo(path) === path) continue;
    const extension = refTo(path).slice(path.lastIndexOf("."));
    const written = textOf(ref).replace(/\.\w+(?=["']?$)/, extension);
    text = text.slice(0, ref.start) + written + text.slice(ref.end);
  }
  return text === source.text ? undefined : text;
}

/** The manifests as they would be after these rewrites. */
export function rewritten(manifests: ManifestFiles, rewrites: readonly Rewrite[]): ManifestFiles {
  const names = new Map(rewrites.map(({ from, to }) => [from, to]));
  const texts = new Map(rewrites.map(({ to, text }) => [to, text]));
  return {
    ...manifests,
    list: (kind) => [...new Set(manifests.list(kind).map((file) => names.get(file) ?? file))],
    read: (file) => texts.get(file) ?? (names.has(file) ? undefined : manifests.read(file)),
  };
}
