import type { Catalog } from "../../manifest/catalog.js";
import { differingFields, differingParts } from "../../manifest/definitions.js";
import type { Document } from "../../manifest/document.js";
import type { Fault } from "../fault.js";

/** One id with two contracts, or with two workflows. */
export function* sharedIds(catalog: Catalog, document: Document): Iterable<Fault> {
  for (const definition of document.definitions) {
    const { name: id, span } = definition.id;
    for (const other of catalog.definitionsOf(id)) {
      if (other === definition) continue;
      const parts = differingParts(definition, other);
      if (parts.length === 0) continue;
      yield {
        code: "contract-conflict",
        span,
        cell: definition.name,
        id,
        parts,
        fields: differingFields(other, definition),
        other: other.id.span,
      };
      break;
    }
  }
  const { name: id, span } = document.id;
  const namesakes = catalog.workflowsWithId(id);
  const other = namesakes.includes(document) && namesakes.find((it) => it !== document);
  if (other) yield { code: "duplicate-id", span, id, other: other.id.span };
}
