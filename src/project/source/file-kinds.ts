// Which files of a repository can bear on code that does not import them.
import { basename } from "node:path";

export const SCRIPT = /\.[cm]?[jt]sx?$/;

/** Scripts that take effect with no import: a tool's settings, its set-up, global types and mocks. */
export const AMBIENT_SCRIPT =
  /(^|[/.-])(config|workspace|\w*setup\w*|d)\.[^/]*$|(^|\/)(\.[^/]*|__mocks__\/.*)$/i;

export const FOR_PEOPLE =
  /\.(mdx?|png|jpe?g|gif|svg|ico|webp)$|(^|\/)(LICEN[CS]E|CODEOWNERS|\.(github|vscode|idea|husky)\/.*)$/i;

/** Modules that are known to read none of the project's files. */
export const READS_NO_FILE =
  /^(node:)?(assert|buffer|crypto|events|path|stream|test|timers|url|util)(\/|$)|^(vitest|@jest\/globals)$/;

export function declaresGlobals(text: string): boolean {
  return /^\s*(declare |\/\/\/\s*<reference)/m.test(text);
}

/** True for code that loads modules which it does not name. */
export function findsModules(text: string): boolean {
  return /\b(import|require)\s*\(\s*(?!\s|(["'])[^"']*\2\s*[,)])|\bimport\.meta\.glob\b|\bgetBuiltinModule\b/.test(
    text,
  );
}

export function isOfTestRunner(path: string): boolean {
  return /^(vite|jest|\.mocharc)/.test(basename(path));
}
