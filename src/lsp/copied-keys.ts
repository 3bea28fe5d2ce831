// The other places that name a key of some data: the paths of `$copy`, its changes, and `$without`.
import { Copier, COPY, Earlier } from "../manifest/copies.js";
import type { Document } from "../manifest/document.js";
import type { Project } from "../project/project.js";
import { fieldOf, itemsOf, nameOf, type Form } from "../syntax/form.js";
import type { Span } from "../syntax/source.js";
import { identityOf } from "./places.js";
import { documentsOf } from "./steps.js";

/** The places, apart from these keys themselves, that must keep the same name as they do. */
export function tiedByCopies(project: Project, keys: readonly Span[]): Span[] {
  const ties = new Map<string, Span[]>();
  const tie = (one: Span, other: Span): void => {
    const known = ties.get(identityOf(one));
    if (known) known.push(other);
    else ties.set(identityOf(one), [other]);
  };
  for (const document of documentsOf(project)) {
    if (!document.source.text.includes(COPY)) continue;
    expandAll(document, (mention, key) => {
      tie(mention, key);
      tie(key, mention);
    });
  }
  const own = new Set(keys.map(identityOf));
  const reached = new Map(keys.map((span) => [identityOf(span), span]));
  for (const place of reached.keys())
    for (const span of ties.get(place) ?? []) reached.set(identityOf(span), span);
  return [...reached].flatMap(([place, span]) => (own.has(place) ? [] : span));
}

function expandAll(
  { root, source, samples, definitions }: Document,
  onKey: (mention: Span, key: Form) => void,
): void {
  const copier = (readsResults = false): Copier =>
    new Copier(samples, () => undefined, readsResults, onKey);
  const ofSamples = copier();
  for (const row of [...samples(source).values()].flat()) ofSamples.sample(row);
  const expandList = (items: readonly Form[], earlier: Earlier): void => {
    for (const item of items) {
      const [input, resume, output, calls, name] = PARTS.map((part) => fieldOf(item, part));
      earlier.expand(item, { input: resume ?? input, output, calls }, nameOf(name));
    }
  };
  for (const { form } of definitions)
    expandList(itemsOf(fieldOf(form, "examples")) ?? [], new Earlier(copier()));
  const runs = (itemsOf(fieldOf(root, "scenarios")) ?? []).flatMap((scenario) => [
    scenario,
    ...(itemsOf(fieldOf(scenario, "then")) ?? []),
  ]);
  expandList(runs, new Earlier(copier(true)));
}

const PARTS = ["input", "resume", "output", "calls", "name"];
