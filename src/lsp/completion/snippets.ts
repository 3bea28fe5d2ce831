/** Snippets come from the server, so they are offered only where they fit, and in no other file. */
import { CompletionItemKind } from "vscode-languageserver";
import type { ManifestKind } from "../../manifest/files.js";
import type { Shape } from "../../manifest/grammar.js";
import type { Literal } from "../edits/literal.js";
import type { Gap } from "./gap.js";
import { blank, type Offer } from "./offer.js";

const map = (fields: Record<string, Literal>): Literal => ({ entries: Object.entries(fields) });
const list = (...items: Literal[]): Literal => ({ items });

function tall(fields: Record<string, Literal>): Literal {
  return { entries: Object.entries(fields), isTall: true };
}

function snippet(label: string, detail: string, text: Literal, value?: Literal): Offer {
  return { label, detail, text, value, kind: CompletionItemKind.Snippet };
}

function cell(owner: string, name: string, output?: Literal): Literal {
  const input = map({ [blank("needed")]: blank("string") });
  const schema = tall({ input, output: output ?? map({ [blank("added")]: blank("int") }) });
  return tall({ id: `${owner}/${name}`, doc: { text: blank("What it does.") }, schema });
}

export function outcomesIn({ spelling }: Gap): Literal {
  const table = tall({ [blank("found")]: map({}), [blank("missing")]: map({}) });
  return spelling === "edn" ? list("per-transition", table) : tall({ "per-transition": table });
}

/** A whole manifest, for a file that is empty. */
export function skeletonOf(kind: ManifestKind, name: string): Offer {
  const first = cell(name, blank("first-step"));
  const doc = { text: blank("What it is for.") };
  if (kind === "contracts") return snippet("contracts", "a list of shared cells", list(first));
  if (kind === "workflows") {
    const body = { id: name, doc, cells: tall({ start: first }), edges: tall({ start: "end" }) };
    return snippet("workflow", "a workflow of one cell", tall(body));
  }
  const [entry, exit] = [blank("first-step"), blank("done")];
  const graph = { cells: tall({ [entry]: first }), edges: tall({ [entry]: `_exit/${exit}` }) };
  const body = { id: name, doc, entry, exits: list(exit), ...graph };
  return snippet("fragment", "a fragment of one cell", tall(body));
}

/** The entries or the items that a table or a list may get. `owner` is the manifest's id. */
export function snippetsFor(holds: Shape["holds"], gap: Gap, owner: string): Offer[] {
  const name = blank("name");
  const [a, b] = [blank("one"), blank("other")];
  const isKey = gap.slot.value !== undefined;
  if (isKey && !gap.lacksValue) return [];
  switch (holds) {
    case "cell":
      return [
        ["cell", "a cell with one outcome", cell(owner, name)] as const,
        ["cell with outcomes", "an output for each", cell(owner, name, outcomesIn(gap))] as const,
      ].flatMap(([label, detail, body]) => {
        if (isKey) return snippet(label, detail, name, body);
        return gap.kind === "contracts" ? snippet(label, detail, body) : [];
      });
    case "join": {
      const body = map({ cells: list(a, b), strategy: blank("parallel") });
      return isKey ? [snippet("join", "cells that run as one step", name, body)] : [];
    }
    case "fragment": {
      const ref = { text: `fragments/${name}.${gap.spelling}` };
      const body = tall({ ref, as: name, exits: map({ [blank("done")]: blank("end") }) });
      return isKey ? [snippet("fragment", "a fragment from a file", name, body)] : [];
    }
    case "example":
      return [
        snippet("example", "an input and its output", map({ input: map({}), output: map({}) })),
      ];
    case "dispatch": {
      const key = blank("key");
      const code = gap.spelling === "edn" ? `(fn [data] (:${key} data))` : `data.${key}`;
      const [label, detail] = [blank("label"), "a label and its predicate"];
      if (isKey) return [snippet("dispatch", detail, label, { code })];
      return gap.slot.parent?.form.kind === "map"
        ? []
        : [snippet("dispatch", detail, list(label, { code }))];
    }
    case "constraint":
      return Object.entries<Record<string, Literal>>({
        "must-follow": { if: a, then: b },
        "must-precede": { cell: a, before: b },
        "never-together": { cells: list(a, b) },
        "always-reachable": { cell: a },
      }).map(([type, parts]) => snippet(type, "a constraint", map({ type, ...parts })));
    case undefined:
      return [];
  }
}
