import type { ContractPart } from "../manifest/definitions.js";
import type { BrokenRule } from "../manifest/rules.js";
import type { Constraint, Mention, Workflow } from "../manifest/workflow.js";
import type { BrandClash } from "../schema/brands.js";
import type { Fit } from "../schema/fit.js";
import type { Schema } from "../schema/schema.js";
import type { Value } from "../schema/value.js";
import type { Span } from "../syntax/source.js";
import type { Sort } from "./expression-types.js";
import type { Producer } from "./flow/effects.js";
import type { Flow } from "./flow/flow.js";
import type { Reader } from "./flow/passages.js";

/** A rule looks at one kind of fault. It gives data, and wording.ts gives the words. */
export type Rule = (workflow: Workflow, flow: Flow) => Iterable<Fault>;

export type Fault = {
  readonly span: Span;
  readonly cell?: string;
  readonly key?: string;
  readonly path?: string[];
  /** Who gives a key that is spelt nearly as the one that is read. Either may be the slip. */
  readonly near?: Producer;
} & Detail;

type Detail =
  | MissingKey
  | Misfit
  | Misbranding
  | { readonly code: "unknown-target"; readonly target: string; readonly meant?: string }
  | {
      readonly code: "unknown-exit";
      readonly exit: string;
      readonly exits: readonly string[];
      readonly meant?: string;
    }
  | { readonly code: "unnamed-exit"; readonly exits: readonly string[] }
  | { readonly code: "unreachable-exit"; readonly exit: string }
  | { readonly code: "no-start"; readonly first?: string }
  | { readonly code: "unreachable-cell"; readonly alsoLost: readonly string[] }
  | { readonly code: "no-exit"; readonly loop: readonly string[] }
  | { readonly code: "cycle" | "endless-halt"; readonly loop: readonly string[] }
  | {
      readonly code: "join-conflict";
      readonly laterWins: boolean;
      readonly writers: readonly Mention[];
    }
  | {
      readonly code: "bad-join";
      readonly join: string;
      readonly member: string;
      readonly because: MemberFault;
    }
  | { readonly code: "bad-each"; readonly flaw: EachFlaw }
  | { readonly code: "missing-edge"; readonly label?: string; readonly meant?: string }
  | { readonly code: "missing-predicate" | "dead-edge" | "unused-outcome"; readonly label: string }
  | { readonly code: "dead-predicate"; readonly label: string }
  /** `value` is data that shows the fault. Without one, it could only not be ruled out. */
  | { readonly code: "unrouted-value"; readonly value?: Value; readonly isMember: boolean }
  | { readonly code: "failing-predicate"; readonly value?: Value; readonly why?: string }
  | {
      readonly code: "lost-outcome";
      /** The step whose outcomes these are. Absent for the workflow's own. */
      readonly of?: string;
      readonly outcomes: readonly string[];
      /** The label of an edge that would tell them apart. */
      readonly label?: string;
    }
  | { readonly code: "unknown-helper"; readonly why: string }
  | { readonly code: "bad-impl" | "missing-export" | "shared-impl"; readonly why: string }
  | { readonly code: "missing-file"; readonly under: string; readonly why: string }
  | {
      readonly code: "same-in-json";
      readonly wanted: Schema;
      readonly given: Schema;
      readonly fitsIn: "malli" | "json";
    }
  | { readonly code: "stale-type"; readonly reference: string; readonly change: string }
  | {
      readonly code: "partial-type";
      readonly reference: string;
      readonly notCarried: readonly string[];
    }
  | { readonly code: "faulty-workflow"; readonly file: string }
  | { readonly code: "no-timeout-edge" }
  | { readonly code: "never-given"; readonly meant?: string }
  | { readonly code: "opaque-predicate"; readonly form: string }
  | { readonly code: "unproduced-key"; readonly meant?: string }
  | {
      readonly code: "broken-constraint";
      readonly constraint: Constraint;
      readonly pair?: readonly [string, string];
    }
  | {
      readonly code: "bad-example";
      readonly part: "input" | "output" | "transition";
      readonly flaw: ExampleFlaw;
    }
  | { readonly code: "bad-scenario"; readonly flaw: ScenarioFlaw }
  | { readonly code: "bad-rule"; readonly flaw: RuleFlaw }
  | {
      readonly code: "unknown-field";
      /** The part of the predicate in which the key is looked up. */
      readonly holder: string;
      /** True in a dispatch's look-up in the data, which then finds nothing. */
      readonly mayBeAbsent?: boolean;
      readonly name: string;
      readonly keys: readonly string[];
      readonly meant?: string;
    }
  | { readonly code: "mistyped-predicate"; readonly flaw: TypeFlaw }
  | { readonly code: "broken-rule"; readonly part: "input" | "output"; readonly broken: BrokenRule }
  | {
      readonly code: "bad-call";
      readonly resource: string;
      readonly required: readonly string[];
      readonly meant?: string;
    }
  | { readonly code: "undeclared-resource"; readonly resource: string; readonly meant?: string }
  | {
      readonly code: "contract-conflict";
      readonly id: string;
      readonly parts: readonly ContractPart[];
      /** How its schemas differ from the other's. */
      readonly fields: readonly string[];
      readonly other: Span;
    }
  | { readonly code: "duplicate-id"; readonly id: string; readonly other: Span }
  | {
      readonly code: "unknown-variable";
      readonly variable: string;
      /** The variable without its last key, where it has several. */
      readonly holder?: string;
      readonly keys: readonly string[];
      readonly meant?: string;
    }
  | { readonly code: "unproven-variable"; readonly variable: string }
  | { readonly code: "data-in-command" }
  | {
      readonly code: "bad-trigger" | "unproven-trigger";
      readonly trigger: string;
      readonly flaw: TriggerFlaw;
    };

export interface MissingKey {
  readonly code: "missing-key";
  readonly role: Reader["role"];
  /** The keys that every path brings. */
  readonly available?: readonly string[];
  readonly meant?: string;
  /** A step on the path that declares the key optional. */
  readonly mayOmit?: Producer;
  /** A step that does give the key, on other paths or with other outcomes. */
  readonly elsewhere?: Producer;
}

export interface Misfit {
  readonly code: "type-mismatch" | "type-unproven" | "int-as-double";
  readonly role: Reader["role"];
  readonly fit: Exclude<Fit, { verdict: "fits" }>;
  readonly wanted: Schema;
  readonly given: Schema;
  readonly producer?: Producer;
  /** The keys that lead to where the two differ. It goes further than the fit, where that is undecided. */
  readonly inside: readonly string[];
  /** For a key further in, which the producer lacks. */
  readonly meant?: string;
}

export interface Misbranding {
  readonly code: "brand-mismatch" | "brand-unproven";
  readonly role: Reader["role"];
  readonly clash: BrandClash;
  readonly producer?: Producer;
}

export type MemberFault = "has-edges" | "is-target" | "is-join" | "is-repeated";

export type EachFlaw =
  | { readonly kind: "reserved" | "same-name" | "dispatched" }
  | {
      readonly kind: "unread" | "not-given";
      readonly keys: readonly string[];
      readonly meant?: string;
    }
  | { readonly kind: "routed"; readonly into: string }
  | { readonly kind: "loses-outcomes" | "outcome-taken"; readonly outcomes: readonly string[] };

export type ExampleFlaw =
  | { readonly kind: "no-map" }
  | { readonly kind: "lacks"; readonly name: string }
  | { readonly kind: "undeclared"; readonly name: string; readonly meant?: string }
  /** `cause` is the part within the key's value that is wrong. */
  | {
      readonly kind: "refused";
      readonly name: string;
      readonly wanted: Schema;
      readonly cause?: ExampleFlaw;
    };

export type ScenarioFlaw =
  | {
      readonly kind: "data";
      readonly part: "input" | "resume" | "output";
      readonly flaw: ExampleFlaw;
    }
  | {
      readonly kind: "unknown";
      readonly what: "workflow" | "exit" | "step" | "result";
      readonly name: string;
      readonly meant?: string;
    };

export type RuleFlaw =
  /** Where the form is a bare name, `names` are those that the rule may read. */
  | {
      readonly kind: "opaque";
      readonly form: string;
      readonly names: readonly string[];
      readonly meant?: string;
    }
  | { readonly kind: "no-outcome"; readonly keys: readonly string[] };

/** Subjects and sides are parts of a predicate, as it writes them. */
export type TypeFlaw =
  | {
      readonly kind: "wrong";
      readonly subject: string;
      readonly sorts: Sorts;
      readonly wanted: Sorts;
    }
  | {
      readonly kind: "unlike";
      readonly sides: readonly [string, string];
      readonly sorts: readonly [Sorts, Sorts];
    }
  | {
      readonly kind: "never";
      readonly subject: string;
      readonly value: string;
      readonly names: readonly string[];
      readonly meant?: string;
    };

type Sorts = readonly Sort[];

export type TriggerFlaw =
  | { readonly kind: "lacks" }
  | { readonly kind: "undeclared"; readonly meant?: string }
  | { readonly kind: "refused"; readonly value: Value; readonly wanted: Schema }
  | { readonly kind: "unproven"; readonly given: Schema; readonly wanted: Schema };
