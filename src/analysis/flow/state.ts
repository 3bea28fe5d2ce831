import { type Fact, ONLY_ABSENT, union, UNKNOWN } from "./possibilities.js";

const BITS = 4;
const WIDTH = 1 << BITS;

/**
 * The fact of every key at one place, as a persistent trie. A step changes a few keys and shares
 * the rest with the state before it, so n steps with a key each cost n log n rather than n².
 */
export interface State {
  /** A branch has children, and a leaf has facts. */
  readonly children?: readonly State[];
  readonly facts?: readonly Fact[];
  /** The last state merged into this one. Merging it again is then free. */
  covers?: State;
}

/** The states over one set of keys. */
export class States {
  readonly allAbsent: State;
  readonly allUnknown: State;
  private readonly slots = new Map<string, number>();
  private readonly topShift: number;

  constructor(keys: Iterable<string>) {
    for (const key of keys) if (!this.slots.has(key)) this.slots.set(key, this.slots.size + 1);
    let shift = 0;
    while (this.slots.size >> shift >= WIDTH) shift += BITS;
    this.topShift = shift;
    this.allAbsent = uniform(ONLY_ABSENT, shift);
    this.allUnknown = uniform(UNKNOWN, shift);
  }

  keys(): Iterable<string> {
    return this.slots.keys();
  }

  /** Slot 0 stands for all the keys that nothing writes or tests. */
  get(state: State, key: string): Fact {
    return this.factInSlot(state, this.slots.get(key) ?? 0);
  }

  private factInSlot(state: State, slot: number): Fact {
    let node: State | undefined = state;
    for (let shift = this.topShift; shift > 0; shift -= BITS) {
      node = node?.children?.[(slot >> shift) % WIDTH];
    }
    return node?.facts?.[slot % WIDTH] ?? UNKNOWN;
  }

  /** Whether every path here has passed something that may have written any key. */
  isUnknown(state: State): boolean {
    return this.factInSlot(state, 0).length === 0;
  }

  set(state: State, key: string, fact: Fact): State {
    const slot = this.slots.get(key);
    if (slot === undefined || this.factInSlot(state, slot) === fact) return state;
    return replaced(state, slot, fact, this.topShift);
  }
}

/** What may hold where either state does. The same object as `known` where `more` adds nothing. */
export function merge(known: State, more: State): State {
  if (known === more || known.covers === more) return known;
  const children = known.children && mergeEach(known.children, more.children, merge);
  const facts = known.facts && mergeEach(known.facts, more.facts, union);
  const isSame = children === known.children && facts === known.facts;
  const merged = isSame ? known : { children, facts, covers: more };
  merged.covers = more;
  return merged;
}

function mergeEach<Part>(
  known: readonly Part[],
  more: readonly Part[] | undefined,
  mergeParts: (known: Part, more: Part) => Part,
): readonly Part[] {
  let merged = known;
  for (let at = 0; at < WIDTH; at++) {
    const part = known[at];
    const other = more?.[at];
    if (part === other || !part || !other) continue;
    const both = mergeParts(part, other);
    if (both !== part) merged = merged.with(at, both);
  }
  return merged;
}

function uniform(fact: Fact, shift: number): State {
  return shift === 0
    ? { facts: Array<Fact>(WIDTH).fill(fact) }
    : { children: Array<State>(WIDTH).fill(uniform(fact, shift - BITS)) };
}

function replaced({ children, facts }: State, slot: number, fact: Fact, shift: number): State {
  const at = (slot >> shift) % WIDTH;
  const child = children?.[at];
  return {
    children: child && children.with(at, replaced(child, slot, fact, shift - BITS)),
    facts: facts?.with(at, fact),
    covers: undefined,
  };
}
