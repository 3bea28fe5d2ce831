// Where a key and a finding stand in the whole picture, through every workflow that is used as a cell.
import type { Finding } from "../analysis/finding.js";
import { START } from "../manifest/workflow.js";
import { grouped } from "../syntax/grouped.js";
import type { Ends } from "./arrangement.js";
import type { Use } from "./key-flow.js";
import type { Part, SheetInstance } from "./part.js";
import { WITHIN, type Parts } from "./parts.js";

/** Something of one workflow, with what the ids of that workflow's parts begin with. */
export type Placed<Item> = Item & { readonly prefix: string };

export function instancesOf(parts: readonly Part[]): SheetInstance[] {
  return [...new Set(parts.map(({ instance }) => instance))];
}

export function usesOfKey(key: string, instances: readonly SheetInstance[]): Placed<Use>[] {
  return instances.flatMap(({ sheet, prefix }) =>
    (sheet.traffic?.uses ?? []).filter((use) => use.key === key).map((use) => ({ ...use, prefix })),
  );
}

/** Each workflow's once, the outermost first. */
export function findingsIn(parts: Parts): Placed<Finding>[] {
  const instances = instancesOf(parts.viewModel.isMap ? parts.top : parts.within(parts.top));
  return instances.flatMap(({ sheet, prefix }) =>
    sheet.findings.map((finding) => ({ ...finding, prefix })),
  );
}

/** A finding's path, after the shortest way to each workflow step that holds it. */
export function waysTo({ path, prefix }: Placed<Finding>, parts: Parts): Placed<Ends>[] {
  if (!path) return [];
  const ways = waysAlong(path, prefix);
  for (let holder = holderOf(prefix, parts); holder;) {
    const { instance } = holder;
    ways.unshift(...waysAlong(shortestPathTo(holder), instance.prefix));
    holder = holderOf(instance.prefix, parts);
  }
  return ways;
}

function holderOf(prefix: string, parts: Parts): Part | undefined {
  return prefix === "" ? undefined : parts.find(prefix.slice(0, -WITHIN.length));
}

function waysAlong(path: readonly string[], prefix: string): Placed<Ends>[] {
  return path.slice(1).map((to, index) => ({ from: path[index] ?? to, to, prefix }));
}

function shortestPathTo({ title, instance: { sheet } }: Part): string[] {
  const leaving = grouped(sheet.traffic?.ways ?? [], ({ from }) => from);
  const before = new Map<string, string | undefined>([[START, undefined]]);
  for (const from of before.keys()) {
    for (const { to } of leaving.get(from) ?? []) if (!before.has(to)) before.set(to, from);
  }
  const join = sheet.picture.groups.find((it) => it.kind === "join" && it.members.includes(title));
  const path: string[] = [];
  let at = before.has(title) ? title : join?.name;
  for (; at !== undefined; at = before.get(at)) path.push(at);
  return path.reverse();
}
