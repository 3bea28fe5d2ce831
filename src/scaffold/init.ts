import { join } from "node:path";
import { openProject, type Project } from "../project/project.js";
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
import { FIRST_INPUT, firstWorkflowOf } from "./first-workflow.js";
import { formatFiles } from "./formatter.js";
import { holds, setUpTypeScript, untouchedToolchainFiles } from "./node-project.js";
import { PROTOCOL_FILES, protocolOf, refuseBrokenMarkers, writeProtocol } from "./protocol.js";

export interface InitOptions {
  readonly empty?: boolean;
  readonly format?: Spelling;
}

const IGNORED_WITH_PACKAGES = [LOCAL_SETTINGS_FILE, "node_modules"];

/** Sets a folder up. A project that has a workflow gets no other, and nothing is overwritten. */
export function initialise(
  root: string,
  { empty, format = "yaml" }: InitOptions = {},
): InitialFile[] {
  const project = openProject(root);
  refuseBrokenMarkers(project);
  const files = {
    ...(project.catalog.workflows().length === 0 && !empty ? firstWorkflowOf(project, format) : {}),
    [SETTINGS_FILE]: `${JSON.stringify({ version: SETTINGS_VERSION, ...testSettingsFor(root) }, null, 2)}\n`,
  };
  refuseEscapes(root, [...Object.keys(files), ".gitignore", "package.json"]);
  const written = Object.entries(files).map(([file, text]): InitialFile => {
    return { file, action: createText(join(root, file), text) ? "created" : "kept" };
  });
  const protocols = PROTOCOL_FILES.map((file) => ({ file, action: writeProtocol(project, file) }));
  const toolchain = setUpTypeScript(project);
  const ignored = toolchain.length > 0 ? IGNORED_WITH_PACKAGES : [LOCAL_SETTINGS_FILE];
  const created = [...written, ...toolchain, ...protocols].filter(
    ({ action }) => action === "created",
  );
  formatFiles(
    root,
    created.map(({ file }) => file),
  );
  return [...written, ...toolchain, ignore(root, ignored), ...protocols];
}

/** The files that `init` made, as long as they hold nothing of the user's own. */
export function untouchedSetUpFiles(project: Project): string[] {
  const made = {
    ...FIRST_INPUT,
    ...Object.fromEntries(PROTOCOL_FILES.map((file) => [file, protocolOf(project)])),
    ".gitignore": IGNORED_WITH_PACKAGES.join("\n"),
  };
  const untouched = Object.entries(made).filter(([file, text]) => holds(project.root, file, text));
  return [...untouched.map(([file]) => file), ...untouchedToolchainFiles(project.root)];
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
