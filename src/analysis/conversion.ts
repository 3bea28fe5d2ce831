import { Catalog } from "../manifest/catalog.js";
import type { Loss } from "../manifest/convert/context.js";
import { convert, rewritten, type Conversion } from "../manifest/convert/convert.js";
import { readContractFile } from "../manifest/definitions.js";
import type { ManifestFiles } from "../manifest/files.js";
import { printJavaScript } from "../manifest/javascript/print.js";
import {
  canonical,
  exampleAsJson,
  fixedInputOf,
  meaningOfRules,
  meaningOfScenario,
} from "../manifest/meaning.js";
import type { Cell, Step } from "../manifest/workflow.js";
import type { Span } from "../syntax/source.js";
import type { Spelling } from "../syntax/spelling.js";
import { printKey } from "../syntax/words.js";
import { checkFile } from "./check.js";
import type { Finding } from "./finding.js";

/**
 * Converts manifests, and then takes nothing on trust: it reads the project as it would be, and
 * whatever differs in its model or its findings is a loss too.
 */
export function convertAndCompare(
  manifests: ManifestFiles,
  files: readonly string[],
  to: Spelling,
): Conversion {
  const conversion = convert(manifests, files, to);
  const { rewrites, losses } = conversion;
  if (rewrites.length === 0 || losses.some(({ of }) => of === "meaning")) return conversion;
  const [before, after] = [new Catalog(manifests), new Catalog(rewritten(manifests, rewrites))];
  const names = new Map(rewrites.map(({ from, to }) => [from, to]));
  const changes = [...new Set([...names.keys(), ...before.manifests()])].flatMap((file) => {
    const span = before.documentIn(file)?.id.span;
    if (!span) return [];
    const renamed = names.get(file) ?? file;
    const now = meaningsIn(after, renamed);
    const changed = [...meaningsIn(before, file)].filter(
      ([name, { text }]) => now.get(name)?.text !== text,
    );
    if (changed.length > 0)
      return changed.map(([name, part]) => lossAt(part.span, `${name} would mean something else.`));
    const [old, fresh] = [checkFile(before, file), checkFile(after, renamed)];
    return [
      ...onlyIn(fresh, old).map(({ code, message }) =>
        lossAt(span, `There would be a new ${code}: ${message}`),
      ),
      ...onlyIn(old, fresh).map(({ code, message }) =>
        lossAt(span, `This ${code} would go unseen: ${message}`),
      ),
    ];
  });
  return { rewrites, losses: [...losses, ...changes] };
}

function lossAt(span: Span, message: string): Loss {
  return { of: "meaning", span, message };
}

function onlyIn(findings: readonly Finding[], others: readonly Finding[]): Finding[] {
  const identity = ({ code, cell, key }: Finding): string => JSON.stringify([code, cell, key]);
  const known = new Set(others.map(identity));
  return findings.filter((finding) => !known.has(identity(finding)));
}

/** The parts of a file by name, each with a text that is the same for the same meaning. */
function meaningsIn(catalog: Catalog, file: string): Map<string, { span: Span; text: string }> {
  const document = catalog.documentIn(file);
  const workflow = catalog.workflowIn(file) ?? catalog.fragmentIn(file);
  const part = (
    name: string,
    span: Span,
    meaning: unknown,
  ): [string, { span: Span; text: string }] => {
    return [name, { span, text: canonical(meaning) }];
  };
  if (!workflow) {
    const cells = document?.kind ? readContractFile(document).cells : [];
    return new Map(cells.map((cell) => part(printKey(cell.id), cell.span, meaningOfCell(cell))));
  }
  return new Map([
    part("The workflow", workflow.span, {
      ...workflow,
      steps: [...workflow.steps.keys()],
      triggers: workflow.triggers?.map((trigger) => {
        return { ...trigger, input: JSON.stringify(fixedInputOf(trigger)) };
      }),
      scenarios: workflow.scenarios?.map(meaningOfScenario),
      problems: [],
    }),
    ...[...workflow.steps.values()].map((step) =>
      part(printKey(step.name), step.span, meaningOfStep(step)),
    ),
  ]);
}

function meaningOfStep(step: Step): unknown {
  return {
    ...step,
    dispatches: step.dispatches.map(({ label, predicate }) => [
      label,
      printJavaScript(predicate.body),
    ]),
    ...(step.kind === "cell" && {
      cell: meaningOfCell(step.cell),
      params: JSON.stringify(step.params),
    }),
    ...(step.kind === "workflow" && { workflow: step.workflow.id }),
  };
}

function meaningOfCell(cell: Cell): unknown {
  const [given, ensures] = [cell.given, cell.ensures].map(meaningOfRules);
  const helpers = cell.helpers?.map(({ id }) => id);
  return { ...cell, given, ensures, helpers, examples: cell.examples.map(exampleAsJson) };
}
