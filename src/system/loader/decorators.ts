// Sucrase leaves decorators as they are, and Node cannot run them. TypeScript compiles both kinds.
import { SourceMap, type SourceMapPayload } from "node:module";
import ts from "typescript";
import { syntaxErrorAmong } from "./syntax-error.js";

/** The statements that apply decorators. They stand far from where those were written. */
const APPLIES_DECORATORS = /^(\S+ = )*__(esD|d)ecorate\(|^_\S*[dD]ecorators\w* = /;

/** The file as JavaScript without decorators. Its imports, its JSX and its lines stay as they are. */
export function compileDecorators(text: string, path: string, settings: object): string {
  const { options } = ts.convertCompilerOptionsFromJson(settings, ".");
  const target = options.target ?? ts.ScriptTarget.ES2022;
  const {
    outputText,
    sourceMapText = "",
    diagnostics,
  } = ts.transpileModule(text, {
    reportDiagnostics: true,
    // A name that ends in .cts would get require() in place of its imports.
    fileName: path.replace(/\.[cm]ts$/, ".ts"),
    compilerOptions: {
      experimentalDecorators: options.experimentalDecorators,
      emitDecoratorMetadata: options.emitDecoratorMetadata,
      useDefineForClassFields: options.useDefineForClassFields ?? target >= ts.ScriptTarget.ES2022,
      strictNullChecks: options.strictNullChecks ?? options.strict,
      target: ts.ScriptTarget.ES2022,
      module: ts.ModuleKind.Preserve,
      jsx: ts.JsxEmit.Preserve,
      removeComments: true,
      sourceMap: true,
    },
  });
  const mistake = syntaxErrorAmong(diagnostics, path);
  if (mistake) throw mistake;
  const map = new SourceMap(JSON.parse(sourceMapText) as SourceMapPayload);
  return onSourceLines(piecesOf(outputText, map));
}

/** Code that may start a line, and the line of the source that it came from, if any. */
interface Piece {
  text: string;
  readonly line: number | undefined;
}

function piecesOf(code: string, map: SourceMap): Piece[] {
  const file = ts.createSourceFile("output.jsx", code, ts.ScriptTarget.Latest, true);
  const pieces: Piece[] = [];
  let previous = "";
  const visit = (node: ts.Node, isMoved: boolean): void => {
    if (!ts.isToken(node)) {
      isMoved ||= ts.isExpressionStatement(node) && APPLIES_DECORATORS.test(node.getText());
      for (const child of node.getChildren()) visit(child, isMoved);
      return;
    }
    const start = ts.isJsxText(node) ? node.pos : node.getStart();
    const [gap, text] = [code.slice(node.pos, start), code.slice(start, node.end)];
    const last = pieces.at(-1);
    // Elsewhere a line break could change the meaning, as it does after `return`.
    if (last && !gap.includes("\n") && !/^[,(]$/.test(previous)) last.text += gap + text;
    else {
      const { line, character } = file.getLineAndCharacterOfPosition(start);
      const entry = map.findEntry(line, character);
      const isMapped = !isMoved && "generatedLine" in entry && entry.generatedLine === line;
      pieces.push({ text, line: isMapped ? entry.originalLine : undefined });
    }
    previous = ts.isJsxText(node) ? "" : text;
  };
  visit(file, false);
  return pieces;
}

/** TypeScript also moves fields about. Only code that kept its order can keep its line. */
function onSourceLines(pieces: readonly Piece[]): string {
  const inOrder = longestAscendingRun(pieces);
  let [code, at] = ["", 0];
  for (const piece of pieces) {
    const breaks = inOrder.has(piece) ? Math.max(0, (piece.line ?? 0) - at) : 0;
    code += ("\n".repeat(breaks) || " ") + piece.text;
    at += breaks + piece.text.split("\n").length - 1;
  }
  return code.trimEnd();
}

/** The most pieces whose lines go up. They need not be neighbours. */
function longestAscendingRun(pieces: readonly Piece[]): Set<Piece> {
  const before = new Map<Piece, Piece | undefined>();
  // For each length, the piece with the lowest line that ends such a run.
  const ends: Piece[] = [];
  for (const piece of pieces) {
    const { line } = piece;
    if (line === undefined) continue;
    const length = ends.findLastIndex((end) => (end.line ?? 0) < line) + 1;
    if (ends[length]?.line === line) continue;
    before.set(piece, ends[length - 1]);
    ends[length] = piece;
  }
  const run = new Set<Piece>();
  for (let piece = ends.at(-1); piece; piece = before.get(piece)) run.add(piece);
  return run;
}
