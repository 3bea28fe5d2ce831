import { parseType } from "../syntax/embedded.js";
import { fieldOf, itemsOf, type Form } from "../syntax/form.js";
import { isEdn } from "../syntax/spelling.js";

export const DOC = "$doc";

/** What the definition of a named schema says of it, in any spelling. */
export function docIn(definition: Form): string | undefined {
  if (isEdn(definition)) {
    const properties = itemsOf(definition)?.[1];
    return textIn(fieldOf(properties, "doc") ?? fieldOf(properties, "description"));
  }
  if (definition.kind !== "string") return textIn(fieldOf(definition, DOC));
  const type = definition.value.includes("Doc") ? parseType(definition).root : undefined;
  const docs = (type?.type === "TSIntersectionType" ? type.types : []).flatMap((part) => {
    if (part.type !== "TSTypeReference" || part.typeName.type !== "Identifier") return [];
    const [text] = part.typeName.name === "Doc" ? (part.typeParameters?.params ?? []) : [];
    const literal = text?.type === "TSLiteralType" ? text.literal : undefined;
    return literal?.type === "StringLiteral" ? literal.value : [];
  });
  return docs.at(-1);
}

function textIn(form: Form | undefined): string | undefined {
  return form?.kind === "string" ? form.value : undefined;
}
