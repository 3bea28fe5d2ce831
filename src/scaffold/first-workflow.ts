// The workflow that `init` gives a project that has none.
import { convert } from "../manifest/convert/convert.js";
import { manifestsInMemory } from "../manifest/files.js";
import type { Project } from "../project/project.js";
import type { Spelling } from "../syntax/spelling.js";

/** No example has a long name, so the gate has a real question to ask about `greet`. */
const GREETING = `# A workflow is a graph of cells. Each cell says
# what it reads and adds, before any code exists.
# Misspell a key, and see what the checker says.

id: greeting
doc: Greets a visitor by name.

cells:
  start:
    id: greeting/read-name
    doc: >-
      Takes the name out of the form, without the
      spaces around it. A blank name is missing.
    schema:
      input: { form: { name: string } }
      output:
        per-transition:
          named: { name: string & MinLength<1> }
          missing: {}
    examples:
      - input: { form: { name: "  Sam " } }
        transition: named
        output: { name: Sam }
      - input: { form: { name: " " } }
        transition: missing

  greet:
    id: greeting/greet
    doc: >-
      Says hello to the visitor. A name of more
      than 20 characters is left out.
    schema:
      input: { name: string }
      output: { message: string }
    examples:
      - input: { name: Sam }
        output: { message: "Hello, Sam!" }

edges:
  start: { named: greet, missing: error }
  greet: end
`;

export const FIRST_INPUT = { "inputs/greeting.json": `{ "form": { "name": "Sam" } }\n` };

/** The manifest and an input for it, by their paths. */
export function firstWorkflowOf({ folders }: Project, spelling: Spelling): Record<string, string> {
  const file = "workflows/greeting.yaml";
  const { rewrites } = convert(manifestsInMemory({ [file]: GREETING }), [file], spelling);
  const manifest = rewrites[0]?.text ?? GREETING;
  return { [`${folders.workflows}/greeting.${spelling}`]: manifest, ...FIRST_INPUT };
}
