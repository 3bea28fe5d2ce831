// From a rename in the manifests to one edit of the whole project.
import { join } from "node:path";
import type { WorkspaceEdit } from "vscode-languageserver";
import type { FileReader } from "../../git/committed-files.js";
import type { OpenFile } from "../cursor.js";
import { applied, type Edit } from "../edits/forms.js";
import { distinct, workspaceEditOf } from "../places.js";
import { projectAfter } from "../project-after.js";
import { changesInCode } from "./code.js";
import { editsOfGenerated, generatedFilesOf } from "./generated.js";
import { watched } from "./leftovers.js";
import type { Renaming } from "./plan.js";
import { leftInUnfollowedCode } from "./unfollowed.js";

/**
 * Adds the code, the tests and the generated files. What must stay behind is in Problems once the edit
 * is applied. It may load TypeScript, so it is for what a user has chosen, and not for each offer.
 */
export function withCode(file: OpenFile, renaming: Renaming): WorkspaceEdit {
  const { open, project } = file;
  const { root } = project;
  const readAfter = (edits: readonly Edit[]): FileReader => {
    return (it) => {
      const own = edits.filter(({ source }) => source.file === it);
      return own[0] ? applied(own[0].source.text, own) : open.textOf(join(root, it));
    };
  };
  const inManifests = distinct(renaming.edits);
  const after = projectAfter(file, inManifests);
  const generated = generatedFilesOf(project, after);
  const code = changesInCode(file, after, generated, renaming);
  const leftovers = [
    ...renaming.leftovers,
    ...code.leftovers,
    ...leftInUnfollowedCode(file, generated, renaming),
  ];
  const written = [...inManifests, ...code.edits];
  const textAfter = readAfter(written);
  const unfinished = new Set(leftovers.map(({ span }) => span.source.file));
  const inGenerated = editsOfGenerated(open, after, generated, textAfter, unfinished);
  open.watchLeftovers(watched({ ...renaming, leftovers }, written, textAfter));
  return workspaceEditOf(root, [...written, ...inGenerated]);
}
