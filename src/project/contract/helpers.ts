import { isSynchronous } from "../../manifest/helpers.js";
import { outputSchemasOf } from "../../manifest/outcomes.js";
import { callShapeOf, SIGNAL, SPREAD, withoutSpread } from "../../manifest/plain-call.js";
import { printImpl } from "../../manifest/read-impl.js";
import type { Helper } from "../../manifest/workflow.js";
import { entryOf } from "../../schema/parts.js";
import { propertyName, TypeWriter } from "../../schema/typescript.js";
import { bullets, code, fenced, paragraphs, quoted, section } from "../../system/markdown.js";
import type { ProjectCell } from "../cells.js";
import { dataTypesOf, parameterNamesOf } from "./types.js";

/** What a cell's worker is told of its helpers. It comes from their contracts, never from their code. */
export function helpersSection(cell: ProjectCell): string {
  const all = cell.contracts.flatMap(({ step }) => step.cell.helpers ?? []);
  const helpers = [...new Map(all.map((helper) => [helper.id, helper])).values()];
  if (helpers.length === 0) return "";
  const writer = new TypeWriter([]);
  const parts = helpers.map((helper) => {
    const { impl, doc, given, ensures, returns } = helper;
    const result = returns ? ` (${code(`output.${returns.name}`)} is the result)` : "";
    return paragraphs(
      `${code(printImpl(impl))}:`,
      fenced(signatureOf(helper, writer), "ts"),
      doc && quoted(doc),
      bullets([
        ...given.map(({ text }) => `Call it only where ${code(text)}`),
        ...ensures.map(({ text }) => `It ensures ${code(text)}${result}`),
      ]),
    );
  });
  const own = dataTypesOf(cell);
  const declarations = paragraphs(...writer.declarations().filter((it) => !own.includes(it)));
  return section(
    "Helpers",
    "Call these functions for what they do, and do not write their rules again. They are not yours to change.",
    ...parts,
    declarations && fenced(declarations, "ts"),
  );
}

function signatureOf(helper: Helper, writer: TypeWriter): string {
  const { impl, input, returns } = helper;
  const call = callShapeOf(helper);
  const names = parameterNamesOf({ impl: { name: impl.name, call, fakes: [] } });
  const args = call?.args ?? [];
  const isOptional = (key: unknown): boolean =>
    typeof key === "string" && entryOf(input, key)?.optional === true;
  const typeOf = (key: string): string => {
    const entry = entryOf(input, key);
    if (entry) return writer.type(entry.schema);
    return key === SIGNAL ? "AbortSignal" : `CellResources[${JSON.stringify(key)}]`;
  };
  const parameters = args.map((arg, at) => {
    const name = names[at] ?? "";
    if (typeof arg !== "string") {
      const members = Object.entries(arg).map(
        ([property, key]) =>
          `${propertyName(property)}${isOptional(key) ? "?" : ""}: ${typeOf(key)}`,
      );
      return `${name}: { ${members.join("; ")} }`;
    }
    if (arg.startsWith(SPREAD) || !isOptional(arg)) return `${name}: ${typeOf(withoutSpread(arg))}`;
    const isOmissible = args.slice(at).every(isOptional);
    return isOmissible ? `${name}?: ${typeOf(arg)}` : `${name}: ${typeOf(arg)} | undefined`;
  });
  const results = outputSchemasOf(helper).flatMap((output) => {
    if (!returns) return output.entries.length > 0 ? writer.object(output.entries) : "void";
    const entry = entryOf(output, returns.name);
    return [
      ...(entry ? [writer.type(entry.schema)] : []),
      ...(entry?.optional === false ? [] : ["undefined"]),
    ];
  });
  const result = [...new Set(results)].join(" | ");
  const type = isSynchronous(helper) ? result : `Promise<${result}>`;
  return `function ${impl.name}(${parameters.join(", ")}): ${type};`;
}
