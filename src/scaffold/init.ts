import { join } from "node:path";
import { convert } from "../manifest/convert/convert.js";
import { manifestsInMemory } from "../manifest/files.js";
import { openProject } from "../project/project.js";
import {
  LOCAL_SETTINGS_FILE,
  SETTINGS_FILE,
  SETTINGS_VERSION,
  testSettingsFor,
} from "../project/settings.js";
import type { Spelling } from "../syntax/spelling.js";
import { refuseEscapes } from "../system/boundary.js";
import type { InitialFile } from "../system/file-action.js";
import { rewriteText, withLineEndingsOf } from "../system/rewrite-text.js";
import { createText } from "../system/text-file.js";
import { formatFiles } from "./formatter.js";
import { setUpTypeScript } from "./node-project.js";
import { PROTOCOL_FILES, refuseBrokenMarkers, writeProtocol } from "./protocol.js";

export interface InitOptions {
  readonly empty?: boolean;
  readonly format?: Spelling;
}

const FIRST_WORKFLOW = `;; A workflow is a graph of cells. Each cell says what it reads and what it adds,
;; before any code exists. Misspell a key below, and see what the checker says.
{:id :greeting
 :doc "Greets a visitor by name."

 :cells
 {:start
  {:id :greeting/read-name
   :doc "Takes the name out of the form, without the spaces around it. A blank name is missing."
   :schema {:input  {:form {:name :string}}
            :output [:per-transition {:named   {:name [:string {:min 1}]}
                                      :missing {}}]}
   :examples [{:input {:form {:name "  Sam "}} :transition :named :output {:name "Sam"}}
              {:input {:form {:name " "}} :transition :missing}]}

  :greet
  {:id :greeting/greet
   :doc "Says hello to the visitor."
   :schema {:input {:name :string} :output {:message :string}}
   :examples [{:input {:name "Sam"} :output {:message "Hello, Sam!"}}]}}

 :edges
 {:start {:named :greet, :missing :error}
  :greet :end}}
`;

/** Sets a folder up. A project that has a workflow gets no other, and nothing is overwritten. */
export function initialise(
  root: string,
  { empty, format = "edn" }: InitOptions = {},
): InitialFile[] {
  const project = openProject(root);
  const { folders, catalog } = project;
  refuseBrokenMarkers(project);
  const starter = {
    [`${folders.workflows}/greeting.${format}`]: firstWorkflowIn(format),
    "inputs/greeting.json": `{ "form": { "name": "Sam" } }\n`,
  };
  const files = {
    ...(catalog.workflows().length === 0 && !empty ? starter : {}),
    [SETTINGS_FILE]: `${JSON.stringify({ version: SETTINGS_VERSION, ...testSettingsFor(root) }, null, 2)}\n`,
  };
  refuseEscapes(root, [...Object.keys(files), ".gitignore", "package.json"]);
  const written = Object.entries(files).map(([file, text]): InitialFile => {
    return { file, action: createText(join(root, file), text) ? "created" : "kept" };
  });
  const protocols = PROTOCOL_FILES.map((file) => ({ file, action: writeProtocol(project, file) }));
  const toolchain = setUpTypeScript(project);
  const ignored = [LOCAL_SETTINGS_FILE, ...(toolchain.length > 0 ? ["node_modules"] : [])];
  const created = [...written, ...toolchain, ...protocols].filter(
    ({ action }) => action === "created",
  );
  formatFiles(
    root,
    created.map(({ file }) => file),
  );
  return [...written, ...toolchain, ignore(root, ignored), ...protocols];
}

function firstWorkflowIn(spelling: Spelling): string {
  const file = "workflows/greeting.edn";
  const { rewrites } = convert(manifestsInMemory({ [file]: FIRST_WORKFLOW }), [file], spelling);
  return rewrites[0]?.text ?? FIRST_WORKFLOW;
}

function ignore(root: string, names: readonly string[]): InitialFile {
  const file = ".gitignore";
  const isNew = createText(join(root, file), "");
  const isChanged = rewriteText(join(root, file), (text) => {
    const listed = text.split(/\r?\n/).map((line) => line.replace(/^\/|\/$/g, ""));
    const lines = names.filter((name) => !listed.includes(name)).map((name) => `${name}\n`);
    const opening = lines.length > 0 && text !== "" && !text.endsWith("\n") ? "\n" : "";
    return text + withLineEndingsOf(text, opening + lines.join(""));
  });
  return { file, action: isNew ? "created" : isChanged ? "updated" : "kept" };
}
