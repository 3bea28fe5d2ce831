import { readText } from "../../system/text-file.js";

/** What either kind of compiler is asked. Paths are absolute. */
export interface TypeRequest {
  /** The folder of the project's typescript package. */
  readonly compiler: string;
  readonly folder: string;
  readonly tsconfig?: string;
  /** The files whose errors count. Errors in the tsconfig always do. */
  readonly judged: readonly string[];
  /** Files to take as they are given here. */
  readonly overlay: Readonly<Record<string, string>>;
  /** True to look through all the project's source for global declarations, which takes longer. */
  readonly isThorough?: boolean;
  /** True where the files are those of several cells, each of which must be judged as it would be alone. */
  readonly isJoint?: boolean;
  /** True where it only has the compiler and the standard types read, and gets no answer. */
  readonly isWarmUp?: boolean;
}

/** The name of a module that holds nothing. Without any, a program would lack the language's own types too. */
export const BLANK = ".mycelium-blank.ts";

/** The answer to a joint request where one cell's imports declare something for all. */
export const NOT_SEPARABLE = "They cannot be checked together.";

/** For a project without a tsconfig. */
export const DEFAULT_OPTIONS = {
  strict: true,
  noImplicitAny: false,
  skipLibCheck: true,
  target: "es2022",
  module: "esnext",
  moduleResolution: "bundler",
  types: ["*"],
};

/** Laid over the project's own. */
export const CHECKING_OPTIONS = {
  noEmit: true,
  noCheck: false,
  composite: false,
  incremental: false,
};

/** Those of the project's files that bear on a file which does not import them. */
export function ambientAmong(files: readonly string[], { isThorough }: TypeRequest): string[] {
  return files.filter(
    (file) =>
      /\.d\.[cm]?ts$/.test(file) ||
      (isThorough && /^\s*(declare |\/\/\/\s*<reference)/m.test(readText(file) ?? "")),
  );
}
