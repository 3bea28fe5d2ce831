import { join } from "node:path";
import { checkWorkflow } from "../../analysis/check.js";
import { readDefinition } from "../../manifest/definitions.js";
import type { Definition } from "../../manifest/document.js";
import { plainCallsOf } from "../../manifest/meaning.js";
import type { Cell, Example } from "../../manifest/workflow.js";
import { jsonEquals } from "../../schema/json-equality.js";
import { toJson } from "../../schema/value.js";
import { fieldOf } from "../../syntax/form.js";
import { spellingOf } from "../../syntax/spelling.js";
import { Refusal } from "../../system/refusal.js";
import { rewriteText } from "../../system/rewrite-text.js";
import { readText } from "../../system/text-file.js";
import { openProject, type Project } from "../project.js";
import { withExample } from "./insert.js";
import { spelledFields, type NewExample } from "./spell.js";

/** Adds an example where the cell is defined. No other character of the manifest changes. */
export function saveExample(
  project: Project,
  cell: Cell,
  example: NewExample,
): { file: string; action: "added" | "kept" } {
  const { file, text } = cell.span.source;
  if (cell.examples.some((known) => isSame(known, example))) return { file, action: "kept" };

  const edited = textWithExample(project, cell, example);
  const path = join(project.root, file);
  // The manifest may have been edited while the cell ran.
  if (edited === undefined || readText(path) !== text || !isSound(project, file, edited, example)) {
    const spelling = spellingOf(file);
    const fields = spelledFields(example, cell, spelling);
    const lines = fields.map((field) => field.join(spelling === "edn" ? " " : ": ")).join("\n  ");
    const advice = `Add it to the examples of ${cell.id} yourself:\n  ${lines}`;
    throw new Refusal("cannot-run", `The example cannot be put into ${file} safely. ${advice}`);
  }
  rewriteText(path, () => edited);
  return { file, action: "added" };
}

/** The text of the cell's file with this example too. Undefined where there is no list to add it to. */
export function textWithExample(
  project: Project,
  cell: Cell,
  example: NewExample,
): string | undefined {
  const { file } = cell.span.source;
  const spelling = spellingOf(file);
  const form = definitionsIn(project, file).find(
    ({ id }) => id.span.start === cell.span.start,
  )?.form;
  const fields = spelledFields(example, cell, spelling);
  return form && withExample(form, fieldOf(form, "examples"), fields, spelling);
}

/** Read again, the file has this example and no other new one, and the project no new error. */
function isSound(project: Project, file: string, text: string, example: NewExample): boolean {
  const path = join(project.root, file);
  const edited = openProject(project.root, (asked) => (asked === path ? text : undefined));
  const examplesIn = (it: Project): Example[] =>
    definitionsIn(it, file).flatMap(
      (definition) => readDefinition(definition).cell?.examples ?? [],
    );
  const errorsIn = ({ catalog }: Project): number =>
    catalog
      .workflows()
      .flatMap((workflow) => checkWorkflow(workflow))
      .filter(({ severity }) => severity === "error").length;
  const examples = examplesIn(edited);
  return (
    examples.length === examplesIn(project).length + 1 &&
    examples.some((known) => isSame(known, example)) &&
    errorsIn(edited) <= errorsIn(project)
  );
}

function definitionsIn({ catalog }: Project, file: string): readonly Definition[] {
  return catalog.documentIn(file)?.definitions ?? [];
}

function isSame(
  known: Example,
  { input, output, transition, fixture, calls }: NewExample,
): boolean {
  return (
    jsonEquals(
      plainCallsOf(known),
      calls?.map(({ method, args }) => ({ method, args })),
    ) &&
    jsonEquals(
      [toJson(known.input), known.output && toJson(known.output), known.transition, known.fixture],
      [input, output, transition, fixture],
    )
  );
}
