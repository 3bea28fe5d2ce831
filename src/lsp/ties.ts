/** Places that must keep one name. */
export interface Tied {
  /** Groups with a tie in common share the name. */
  readonly ties: readonly unknown[];
}

/** The groups that have one of these ties, and those that are tied to them in turn. */
export function groupsTiedTo<Group extends Tied>(
  first: readonly unknown[],
  groups: readonly Group[],
): Group[] {
  const ties = new Set(first);
  const joined = new Set<Group>();
  for (let size = -1; size < joined.size;) {
    size = joined.size;
    for (const group of groups.filter((it) => it.ties.some((tie) => ties.has(tie)))) {
      joined.add(group);
      for (const tie of group.ties) ties.add(tie);
    }
  }
  return [...joined];
}
