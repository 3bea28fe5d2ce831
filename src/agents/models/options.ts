export interface CodingAgentOptions {
  /** By default, the first of these that is on the PATH. */
  readonly agent?: "claude" | "codex" | "gemini";
  /** In its place: a line for the shell, which reads the prompt on stdin and answers on stdout. */
  readonly command?: string;
  /** For the cells that name none. */
  readonly model?: string;
  /** Where it works, and where its work is verified. By default, the current folder. */
  readonly folder?: string;
  /** By default, this process's. */
  readonly env?: Record<string, string | undefined>;
}
