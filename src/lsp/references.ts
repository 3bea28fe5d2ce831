import type { Location } from "vscode-languageserver";
import type { Span } from "../syntax/source.js";
import type { Cursor } from "./cursor.js";
import { codeOf, definitionsOfId, slotsOfId } from "./ids.js";
import { namesLike } from "./named-schemas.js";
import { distinct, identityOf, placeOf } from "./places.js";
import { namedAt, type Named } from "./rename.js";
import { reachOfKey } from "./rename/keys.js";
import { labelsLike } from "./rename/labels.js";
import { nameSlotsIn } from "./slots.js";
import { documentsOf, fragmentAt, slotsOfStep } from "./steps.js";

interface Reference {
  readonly span: Span;
  readonly isDeclaration: boolean;
}

/** For a cell's id, its code and its test are among them. */
export function referencesAt(cursor: Cursor, includeDeclaration = true): Location[] {
  const subject = namedAt(cursor);
  if (!subject) return [];
  const references = referencesTo(cursor, subject);
  const declarations = new Set(
    references.flatMap((it) => (it.isDeclaration ? identityOf(it.span) : [])),
  );
  const spans = references
    .map(({ span }) => span)
    .filter((span) => includeDeclaration || !declarations.has(identityOf(span)));
  return [
    ...distinct(spans).map((span) => placeOf(cursor.project.root, span)),
    ...(subject.kind === "id" ? codeOf(cursor, subject.slot.name, "source", "test") : []),
  ];
}

function referencesTo(cursor: Cursor, subject: Named): Reference[] {
  const { project, file } = cursor;
  switch (subject.kind) {
    case "key":
      return reachOfKey(cursor, subject.use).uses.map(({ span, role }) => {
        return { span, isDeclaration: role === "makes" };
      });
    case "label":
      return labelsLike(project, subject.use).map(({ span }) => ({ span, isDeclaration: false }));
    case "schema":
      return namesLike(project, subject.named).map(({ span, isDefinition = false }) => {
        return { span, isDeclaration: isDefinition };
      });
    case "step":
      return slotsOfStep(project, subject.slot).map(({ form, role }) => {
        return { span: form, isDeclaration: role === "declaration" };
      });
    case "id": {
      const definitions = definitionsOfId(cursor, subject.slot.name);
      return slotsOfId(cursor, subject.slot.name).map(({ form }) => {
        return { span: form, isDeclaration: definitions.includes(form) };
      });
    }
    case "fragment-file": {
      const fragment = fragmentAt(project, subject.slot.name);
      return documentsOf(project, file)
        .flatMap(nameSlotsIn)
        .filter(({ role, name }) => role === subject.kind && fragmentAt(project, name) === fragment)
        .map(({ form }) => ({ span: form, isDeclaration: false }));
    }
  }
}
