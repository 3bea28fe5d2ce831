import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

/** A folder of src/ may import only from the rows above its own. See docs/architecture.md. */
const LAYERS = [
  ["syntax"],
  ["schema"],
  ["manifest"],
  ["analysis"],
  ["graph"],
  ["runtime"],
  ["system"],
  ["git"],
  ["journal"],
  ["agents"],
  ["project"],
  ["scaffold"],
  ["brief"],
  ["gate"],
  ["status"],
  ["build"],
  ["github"],
  ["run"],
  ["design"],
  ["commands"],
  ["lsp", "mcp"],
  ["cli", "extension"],
];
const PURE = ["syntax", "schema", "manifest", "analysis", "graph"];

function importRules(folder, row) {
  const forbidden = LAYERS.slice(row)
    .flat()
    .filter((other) => other !== folder);
  const patterns = [
    {
      regex: `^(\\.\\./)+(${forbidden.join("|")})/`,
      message: `${folder}/ may import only from the layers above it.`,
    },
  ];
  if (folder !== "extension") {
    patterns.push({ regex: "^vscode$", message: "Only extension/ knows the editor." });
  }
  if (PURE.includes(folder)) {
    patterns.push({ regex: "^node:", message: `${folder}/ is pure: text in, data out.` });
  }
  const dynamicImports = patterns.map(({ regex, message }) => ({
    selector: `ImportExpression[source.value=/${regex.replaceAll("/", "\\u002F")}/]`,
    message,
  }));
  return {
    files: [`src/${folder}/**`],
    rules: {
      "no-restricted-imports": ["error", { patterns }],
      "no-restricted-syntax": ["error", ...dynamicImports],
    },
  };
}

export default defineConfig(
  { ignores: ["dist", "out", ".vscode-test", "test-results", "test/fixtures/releases"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
    },
  },
  {
    files: ["src/**/*.ts", "scripts/**/*.ts", "bench/**/*.ts", "webview/**/*.ts"],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  LAYERS.flatMap((folders, row) => folders.map((folder) => importRules(folder, row))),
);
