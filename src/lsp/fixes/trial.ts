/** What the checker would say after a fix, found out before it is offered. */
import { checkFile, tidy } from "../../analysis/check.js";
import type { Finding } from "../../analysis/finding.js";
import type { Project } from "../../project/project.js";
import type { Edit } from "../edits/forms.js";
import { sourcesOf } from "../outline.js";
import { projectAfter } from "../project-after.js";
import type { FixContext } from "./fix.js";

/** A slip can hide other errors, so new ones count against a fix only where it ends up with no fewer. */
export function makesWorse(context: FixContext, edits: readonly Edit[]): boolean {
  const { project, finding } = context;
  const edited = new Set([finding.file, ...edits.map(({ source }) => source.file)]);
  // Any workflow may use a schema of contracts/.
  const isShared = [...edited].some((it) => project.catalog.documentIn(it)?.kind === "contracts");
  const users = project.catalog
    .workflows()
    .filter((it) => isShared || sourcesOf(it).some(({ file }) => edited.has(file)))
    .map(({ span }) => span.source.file);
  const errorsIn = ({ catalog }: Project): Finding[] =>
    tidy([...new Set([...edited, ...users])].flatMap((file) => checkFile(catalog, file))).filter(
      ({ severity }) => severity === "error",
    );
  const [before, after] = [errorsIn(project), errorsIn(projectAfter(context, edits))];
  const known = new Set(before.map(identityOf));
  return after.length >= before.length && after.some((it) => !known.has(identityOf(it)));
}

function identityOf({ file, code, cell, key }: Finding): string {
  return JSON.stringify([file, code, cell, key]);
}
