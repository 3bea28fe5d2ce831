import ts from "typescript";

export function syntaxErrorIn(text: string, path: string): SyntaxError | undefined {
  const { diagnostics } = ts.transpileModule(text, { reportDiagnostics: true, fileName: path });
  return syntaxErrorAmong(diagnostics, path);
}

/** The first that lies in the file. Its stack is that place, and nothing of the loader. */
export function syntaxErrorAmong(
  diagnostics: readonly ts.Diagnostic[] | undefined,
  path: string,
): SyntaxError | undefined {
  const { file, start = 0, messageText } = diagnostics?.find((it) => it.file) ?? {};
  if (!file) return undefined;
  const { line, character } = file.getLineAndCharacterOfPosition(start);
  const place = `${path}:${line + 1}:${character + 1}`;
  const error = new SyntaxError(`${place}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`);
  error.stack = `${error.name}: ${error.message}\n    at ${place}`;
  return error;
}
