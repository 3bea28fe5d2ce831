import type { Cell, Mention, Workflow } from "../../manifest/workflow.js";
import { either, insideOf } from "../../schema/inside.js";
import { entryOf } from "../../schema/parts.js";
import type { Schema } from "../../schema/schema.js";
import { nearMiss } from "../../syntax/near-miss.js";
import { parseTemplate } from "../../syntax/template.js";
import type { Fault } from "../fault.js";

export function* promptFaults({ steps }: Workflow): Iterable<Fault> {
  for (const step of steps.values()) {
    if (step.kind === "cell") yield* promptFaultsOf(step.cell, step.name);
  }
}

export function* promptFaultsOf({ prompt, input }: Cell, cell?: string): Iterable<Fault> {
  for (const path of prompt?.variables ?? []) {
    const fault = faultOfVariable(path, input);
    if (fault) yield { ...fault, cell, key: path[0]?.name };
  }
  const verify = prompt?.agent?.verify;
  // Other braces are the command's own, as in `docker inspect -f '{{.State}}'`.
  const key = parseTemplate(verify?.name ?? "")
    .variables.map(({ path }) => path[0]?.key ?? "")
    .find((name) => entryOf(input, name));
  if (verify && key) yield { code: "data-in-command", span: verify.span, cell, key };
}

function faultOfVariable(path: readonly Mention[], input: Schema): Fault | undefined {
  const nameUpTo = (end: number): string =>
    path
      .slice(0, end)
      .map(({ name }) => name)
      .join(".");
  let schemas: readonly Schema[] = [input];
  let doubt: Fault | undefined;
  for (const [depth, { name, span }] of path.entries()) {
    const inside = either(schemas.map((schema) => insideOf(schema, name, depth === 0)));
    const variable = nameUpTo(depth + 1);
    if (inside.schemas.length === 0) {
      const { keys } = inside;
      const holder = depth === 0 ? undefined : nameUpTo(depth);
      return {
        code: "unknown-variable",
        span,
        variable,
        holder,
        keys,
        meant: nearMiss(name, keys),
      };
    }
    if (!inside.isSure) doubt ??= { code: "unproven-variable", span, variable };
    ({ schemas } = inside);
  }
  return doubt;
}
