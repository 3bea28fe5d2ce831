import type { Definition, Document } from "./document.js";

/** What each id stands for, across the project. An id's places are in the order of their files. */
export class IdIndex {
  readonly cells = new Map<string, Definition[]>();
  readonly workflows = new Map<string, Document[]>();
  private ranks = new Map<Document, number>();

  /** Takes these for the project's documents. Only the ids of those that came or went are touched. */
  update(documents: readonly Document[]): void {
    const before = this.ranks;
    const ranks = (this.ranks = new Map(documents.map((document, rank) => [document, rank])));
    const gone = [...before.keys()].filter((document) => !ranks.has(document));
    const come = documents.filter((document) => !before.has(document));
    const definitionsIn = (all: Document[]): Definition[] => all.flatMap((it) => it.definitions);
    const workflowsIn = (all: Document[]): Document[] =>
      all.filter((it) => it.kind === "workflows");
    revise(this.cells, definitionsIn(gone), definitionsIn(come), (it) => ranks.get(it.document));
    revise(this.workflows, workflowsIn(gone), workflowsIn(come), (it) => ranks.get(it));
  }
}

/** `rankOf` is undefined for what is gone. */
function revise<Item extends Definition | Document>(
  lists: Map<string, Item[]>,
  gone: readonly Item[],
  come: readonly Item[],
  rankOf: (item: Item) => number | undefined,
): void {
  for (const name of new Set(gone.map(({ id }) => id.name))) {
    const left = lists.get(name)?.filter((item) => rankOf(item) !== undefined) ?? [];
    if (left.length > 0) lists.set(name, left);
    else lists.delete(name);
  }
  const shared = new Set<Item[]>();
  for (const item of come) {
    const list = lists.get(item.id.name);
    if (list) {
      list.push(item);
      shared.add(list);
    } else lists.set(item.id.name, [item]);
  }
  for (const list of shared) list.sort((a, b) => (rankOf(a) ?? 0) - (rankOf(b) ?? 0));
}
