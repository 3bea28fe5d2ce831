import { fileIn, openProject, type Project } from "../project/project.js";
import type { OpenFile } from "./cursor.js";
import { applied, type Edit } from "./edits/forms.js";

/** The project as these edits to its manifests would leave it. Nothing is written. */
export function projectAfter({ open }: OpenFile, edits: readonly Edit[]): Project {
  return openProject(open.root, (path) => {
    const own = edits.filter(({ source }) => source.file === fileIn(open.root, path));
    return own[0] ? applied(own[0].source.text, own) : open.textOf(path);
  });
}
