import type { Scope } from "../schema/malli/registry.js";
import type { Form } from "../syntax/form.js";
import { nearMiss, suggesting } from "../syntax/near-miss.js";
import type { Problem, Report } from "../syntax/problem.js";
import { printKey } from "../syntax/words.js";
import type { Fields } from "./fields.js";
import type { GRAPH } from "./grammar.js";
import {
  isEnding,
  type Dispatch,
  type Edge,
  type JoinStep,
  type Mention,
  type Resilience,
  type Transforms,
} from "./workflow.js";

/** A workflow's own part of the graph, or that of one fragment in it. */
export interface Section {
  readonly fields: Fields<typeof GRAPH>;
  readonly scope: Scope;
  readonly fragment?: string;
  /** What a name written in this section is called in the workflow. */
  readonly rename: <Named extends Mention>(mention: Named) => Named;
}

/** A step while its parts are gathered from the tables of the manifest. */
export interface Draft extends Mention {
  readonly section: Section;
  /** What stands under `:cells`. */
  readonly form?: Form;
  join?: Pick<JoinStep, "members" | "strategy" | "mergeFunction" | "isGroup">;
  edges: Edge[];
  dispatches: Dispatch[];
  onError?: Mention;
  timeoutMs?: number;
  resilience?: Resilience;
  transforms?: Transforms;
  /** True where a part is unreadable, so that nothing can be assumed of the step. */
  isBroken: boolean;
  /** True where its cell is known, but not what the step reads and adds. */
  hasGaps?: boolean;
}

/** Looking for a near miss among very many names, very many times, would take minutes. */
const MOST_SUGGESTIONS = 50;

/** The steps of a workflow that is being read. */
export class Drafts {
  readonly byName = new Map<string, Draft>();
  /** True once a fragment is missing: any unknown name may be one of its cells. */
  hasGaps = false;
  private suggestions = 0;

  constructor(readonly report: Report) {}

  declare({ name, span }: Mention, section: Section, form?: Form): Draft | undefined {
    const first = this.byName.get(name);
    if (first || isEnding(name)) {
      const use = first ? "names another step of this workflow" : "is an ending";
      const related = first && [{ span: first.span, message: "The other is here." }];
      const message = `${printKey(name)} already ${use}. Give this one another name.`;
      this.report({ code: "duplicate-name", span, message, related, cell: name });
      return undefined;
    }
    const draft = { name, span, section, form, edges: [], dispatches: [], isBroken: false };
    this.byName.set(name, draft);
    return draft;
  }

  /** The step with this name. An unknown name is reported, and its near miss stands in for it. */
  find({ name, span }: Mention): Draft | undefined {
    const draft = this.byName.get(name);
    if (draft || this.hasGaps) return draft;
    const meant = this.guess(name);
    const words = suggesting(`There is no cell or join named ${printKey(name)}.`, meant?.name);
    this.report({ code: "unknown-cell", span, ...words, cell: name });
    return meant;
  }

  /** The step with this name, or with one that is nearly it. */
  guess(name: string): Draft | undefined {
    if (this.byName.has(name) || this.suggestions++ >= MOST_SUGGESTIONS)
      return this.byName.get(name);
    return this.byName.get(nearMiss(name, this.byName.keys()) ?? name);
  }

  /** The mentions that name steps. */
  known(mentions: readonly Mention[]): Mention[] {
    return mentions.flatMap((mention) => {
      const draft = this.find(mention);
      return draft ? { name: draft.name, span: mention.span } : [];
    });
  }
}

/** The same report, with each problem laid at this step's door. */
export function reportAt(cell: string, report: Report): Report {
  return (problem: Problem) => report({ cell, ...problem });
}
