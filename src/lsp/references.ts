import type { Location } from "vscode-languageserver";
import type { Span } from "../syntax/source.js";
import { type Cursor, type Subject, subjectAt } from "./cursor.js";
import { codeOf, definitionsOfId, slotsOfId } from "./ids.js";
import { usesLike } from "./keys.js";
import { namesLike } from "./named-schemas.js";
import { distinct, placeOf } from "./places.js";
import { nameSlotsIn } from "./slots.js";
import { documentsOf, fragmentAt, slotsOfStep } from "./steps.js";

interface Reference {
  readonly span: Span;
  readonly isDeclaration: boolean;
}

/** For a cell's id, its code and its test are among them. */
export function referencesAt(cursor: Cursor, includeDeclaration = true): Location[] {
  const subject = subjectAt(cursor);
  if (!subject) return [];
  const spans = referencesTo(cursor, subject)
    .filter(({ isDeclaration }) => includeDeclaration || !isDeclaration)
    .map(({ span }) => span);
  return [
    ...distinct(spans).map((span) => placeOf(cursor.project.root, span)),
    ...(subject.kind === "id" ? codeOf(cursor, subject.slot.name, "source", "test") : []),
  ];
}

function referencesTo(cursor: Cursor, subject: Subject): Reference[] {
  const { project, file } = cursor;
  switch (subject.kind) {
    case "key":
      return usesLike(project.catalog, subject.use).map(({ span, role }) => {
        return { span, isDeclaration: role === "makes" };
      });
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
