/** Fixes for an edge that leads to no exit of its workflow. */
import { exitNamedBy, targetOfExit } from "../../manifest/exits.js";
import { transitionTableOf } from "../../manifest/read-contract.js";
import { SUCCESS_LABELS } from "../../manifest/outcomes.js";
import { fieldOf, nameOf, textOf, type Form } from "../../syntax/form.js";
import { isEdn } from "../../syntax/spelling.js";
import { printKey } from "../../syntax/words.js";
import {
  addEntry,
  addEntryUnder,
  formsAround,
  isBlock,
  layoutAt,
  replace,
  replaceName,
  type Edit,
} from "../edits/forms.js";
import { write, type Literal } from "../edits/literal.js";

import type { Fix, FixContext } from "./fix.js";

const NO_KEYS: Literal = { entries: [] };

export function declareExit({ project: { catalog }, span, workflow }: FixContext): Fix[] {
  const exit = workflow && exitNamedBy(nameOf(formsAround(catalog, span)[0]) ?? "", workflow);
  const root = workflow && catalog.documentIn(workflow.span.source.file)?.root;
  if (!exit || root?.kind !== "map") return [];
  const edits = (): Edit[] => {
    const output = fieldOf(fieldOf(root, "schema"), "output");
    const table = transitionTableOf(output);
    if (table?.kind === "map") return addEntry(table, [exit, NO_KEYS]);
    // What a plain `end` gave so far stays, under the label by which a parent goes on.
    if (output) return [besideOutput(output, exit)];
    return addEntryUnder(root, ["schema"], ["output", perTransition(root, NO_KEYS, exit)]);
  };
  return [{ title: `Declare the exit ${printKey(exit)}`, edits }];
}

export function chooseExit({ project: { catalog }, span, workflow }: FixContext): Fix[] {
  if (nameOf(formsAround(catalog, span)[0]) !== "end") return [];
  return [...(workflow?.outcomes?.keys() ?? [])].map(targetOfExit).map((target) => ({
    title: `Change to ${printKey(target)}`,
    edits: () => [replaceName(span, target)],
  }));
}

function besideOutput(output: Form, exit: string): Edit {
  const { newline, step, spelling } = layoutAt(output.source, output.start);
  if (output.kind !== "map" || !isBlock(output)) {
    return replace(
      output,
      write(perTransition(output, { raw: textOf(output) }, exit), { spelling }),
    );
  }
  const rows = [
    `${SUCCESS_LABELS.workflow}:`,
    step + textOf(output).trimEnd().replace(/\n/g, `\n${step}${step}`),
    `${write(exit, { spelling })}: {}`,
  ];
  const after = /\s*$/.exec(textOf(output))?.[0] ?? "";
  return replace(output, ["per-transition:", ...rows].join(newline + step) + after);
}

function perTransition(beside: Form, usual: Literal, exit: string): Literal {
  const table = {
    entries: [
      ...new Map<string, Literal>([
        [SUCCESS_LABELS.workflow, usual],
        [exit, NO_KEYS],
      ]),
    ],
  };
  return isEdn(beside)
    ? { items: ["per-transition", table] }
    : { entries: [["per-transition", table]] };
}
