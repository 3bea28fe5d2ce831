import { grouped } from "../syntax/grouped.js";
import { changeOfAll } from "./changes.js";
import { allNests, type Nesting } from "./nesting.js";
import type { Change, Picture, PictureEdge } from "./picture.js";

/** All the edges from one node to another, drawn as one line. */
export interface Link {
  readonly from: string;
  readonly to: string;
  readonly labels: readonly string[];
  /** A "member" link ties a join that has no frame to one of its cells. */
  readonly kind: PictureEdge["kind"] | "member";
  readonly change?: Change;
}

export interface Links {
  readonly drawn: Link[];
  /** Error links that are written at the foot of their node, and have no line. */
  readonly written: Link[];
}

/** Past this many error links to one place, their lines would bury the rest even in a wide view. */
const MOST_ERROR_LINES = 8;

type Edge = Omit<PictureEdge, "location">;

export function linksOf(
  edges: readonly Edge[],
  endings: ReadonlySet<string>,
  isNarrow: boolean,
): Links {
  const links = merged(edges);
  const written = new Set<Link>();
  for (const [target, arriving] of grouped(links, ({ to }) => to)) {
    const errors = arriving.filter(({ kind }) => kind === "error");
    if (!isNarrow && errors.length <= MOST_ERROR_LINES) continue;
    // A handler keeps one line, so that it is drawn after the cells that it serves.
    if (errors.length === arriving.length && !endings.has(target)) errors.pop();
    for (const link of errors) written.add(link);
  }
  return { drawn: links.filter((link) => !written.has(link)), written: [...written] };
}

function merged(edges: readonly Edge[]): Link[] {
  const parallels = grouped(edges, ({ from, to }) => JSON.stringify([from, to]));
  return [...parallels.values()].map((parallel) => ({
    from: parallel[0].from,
    to: parallel[0].to,
    labels: [...new Set(parallel.flatMap(({ label }) => label ?? []))],
    kind: parallel.every(({ kind }) => kind === "error") ? "error" : "flow",
    change: changeOfAll(parallel),
  }));
}

export function memberLinks({ groups }: Picture, nesting: Nesting): Link[] {
  const framed = new Set(allNests(nesting).map(({ group }) => group));
  return groups
    .filter((group) => group.kind === "join" && !framed.has(group))
    .flatMap(({ name, members }) =>
      members.map((to): Link => ({ from: name, to, labels: [], kind: "member" })),
    );
}
