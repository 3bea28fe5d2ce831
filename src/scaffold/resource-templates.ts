import { importPath, type Surroundings } from "../project/surroundings.js";
import { keyLiteral } from "../schema/literal.js";
import { propertyName } from "../schema/typescript.js";
import { indent } from "../syntax/words.js";

/** A first resources file, for the conductor to fill in. */
export function resourcesFileOf(names: readonly string[], around: Surroundings): string {
  const file = around.project.settings.paths.resources;
  const types = names.map((name) => `${propertyName(name)}: Record<string, unknown>;`);
  const openers = names.map((name) => openerOf(name, file));
  return `/** What cells may require. Give each its real type: that is all that a worker sees of it. */
export interface Resources {
${indent(types.join("\n"))}
}

/** How each resource opens. It may also have \`close(resource, outcome)\`. */
export const resources = {
${indent(openers.join("\n"))}
};
`;
}

export function openerOf(name: string, file: string): string {
  return `${keyLiteral(name)}: {
  open(): Resources[${JSON.stringify(name)}] {
    throw new Error(${JSON.stringify(`Say in ${file} how ${name} opens.`)});
  },
},`;
}

export function fakesFileOf(names: readonly string[], around: Surroundings): string {
  const { resources, fakes } = around.project.settings.paths;
  const makers = names.map((name) => {
    return `${keyLiteral(name)}: (fixture?: string): Resources[${JSON.stringify(name)}] => ({ fixture }),`;
  });
  return `import type { Resources } from ${importPath(around, fakes, resources)};

/** A fresh fake of each resource, in the state that an example's \`:fixture\` names. */
export const fakes = {
${indent(makers.join("\n"))}
};
`;
}
