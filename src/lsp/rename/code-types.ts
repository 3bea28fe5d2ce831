// A named schema's new name in code, where the type is imported from a generated file.
import type { Identifier, Node, Symbol } from "typescript";
import { replace, type Edit } from "../edits/forms.js";
import { nodesOf, type Code } from "./code-view.js";

/** `renamed` has the new name of each declaration. */
export function editsOfTypeNames(code: Code, renamed: ReadonlyMap<Node, string>): Edit[] {
  const { ts, checker, spanOf } = code;
  const newNameOf = (symbol: Symbol | undefined): string | undefined =>
    symbol?.declarations?.map((it) => renamed.get(it)).find(Boolean);
  const exportOf = (module: Node | undefined, { text }: { text: string }): Symbol | undefined => {
    const symbol = module && checker.getSymbolAtLocation(module);
    return symbol && checker.tryGetMemberInModuleExports(text, symbol);
  };
  return code.trees.flatMap((tree) => {
    const nodes = nodesOf(code, [tree]);
    const names = nodes.filter((it): it is Identifier => ts.isIdentifier(it));
    return nodes.flatMap((node): Edit[] => {
      if (ts.isQualifiedName(node) || (ts.isImportTypeNode(node) && node.qualifier)) {
        const [module, own] = ts.isQualifiedName(node)
          ? [undefined, node.right]
          : [node.argument, node.qualifier];
        const imported = module && ts.isLiteralTypeNode(module) && own && ts.isIdentifier(own);
        const name = newNameOf(
          imported ? exportOf(module.literal, own) : own && checker.getSymbolAtLocation(own),
        );
        return own && name ? [replace(spanOf(own), name)] : [];
      }
      if (!ts.isImportSpecifier(node) && !ts.isExportSpecifier(node)) return [];
      const statement = ts.isImportSpecifier(node) ? node.parent.parent.parent : node.parent.parent;
      const written = node.propertyName ?? node.name;
      const name = newNameOf(exportOf(statement.moduleSpecifier, written));
      if (name === undefined) return [];
      if (node.propertyName) return [replace(spanOf(written), name)];
      const local = checker.getSymbolAtLocation(written);
      const isExported = nodes.some(
        (it) => ts.isExportSpecifier(it) && it.name.text === written.text,
      );
      // Others import it under the old name, or the file has something else under the new one.
      if (isExported || names.some(({ text }) => text === name))
        return [replace(spanOf(written), `${name} as ${written.text}`)];
      return names
        .filter((it) => it.text === written.text && checker.getSymbolAtLocation(it) === local)
        .map((it) => replace(spanOf(it), name));
    });
  });
}
