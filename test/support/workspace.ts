// A monorepo whose application and library each need their own version of one package.
import { scriptedAgent, SHOP, TOTAL } from "./shop.js";

export const json = (value) => JSON.stringify(value, null, 2);
export const APP = "apps/shop";

/** It is right only where the application has `mine`, and the library `theirs`. */
export function versionedTotal(mine, theirs) {
  return `import { times, version as theirs } from "@shop/math";
import { version as mine } from "#version";
const isExact = mine === "${mine}" && theirs === "${theirs}";
export default (_: unknown, data: { price: number; quantity: number }) => ({
  total: isExact ? times(data.price, data.quantity) : 0,
});
`;
}

/** It runs its own tests, and notes what they said. */
export function testingAgent(source, before = "") {
  return scriptedAgent(`${before}\nanswer; mycelium test $MYCELIUM_CELL > "$NOTES/test" 2>&1`, {
    [TOTAL.source]: source,
  });
}

export const WORKSPACE = {
  ".gitignore": "node_modules/\ndist/\n.env\n.yarn/\n",
  [`${APP}/workflows/shop.edn`]: SHOP.replace(":id :order/total", '$& :uses ["src/uses.ts"]'),
  [`${APP}/src/uses.ts`]: 'export { version } from "#version";\n',
  [`${APP}/src/version.ts`]: `import ms from "ms/package.json" with { type: "json" };
export const version: string = ms.version;\n`,
  "packages/math/src/index.ts": "// Built into dist.\n",
};

export const BUILT = {
  "packages/math/dist/index.js": `exports.times = (a, b) => a * b;
exports.version = require("ms/package.json").version;\n`,
  "packages/math/dist/index.d.ts": `export const version: string;
export function times(a: number, b: number): number;\n`,
};

export function packageFiles(sibling, more = {}) {
  return {
    [`${APP}/package.json`]: json({
      name: "shop",
      version: "1.0.0",
      type: "module",
      imports: { "#version": "./src/version.js" },
      dependencies: { "@shop/math": sibling, ms: "2.1.3" },
      ...more,
    }),
    "packages/math/package.json": json({
      name: "@shop/math",
      version: "1.0.0",
      main: "dist/index.js",
      dependencies: { ms: "2.0.0" },
    }),
  };
}

export async function buildTotal(where, agent, options = {}) {
  const cwd = where.has(APP) ? where.path(APP) : where.root;
  return where.json(["work", "order/total", "--attempts", "1", "--commit", ...agent.flags], {
    cwd,
    ...options,
  });
}
