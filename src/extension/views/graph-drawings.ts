import type { Drawing } from "../../lsp/protocol.js";
import type { LanguageServer } from "../language-server.js";
import { Recent } from "../recent.js";

export const MOST_DRAWINGS = 8;

/** The server's drawings, kept until it says that something changed. A large one is megabytes. */
export class Drawings {
  private readonly kept = new Recent<Promise<Drawing | null>>(MOST_DRAWINGS);
  private readonly subscription: { dispose(): unknown };

  constructor(private readonly server: LanguageServer) {
    this.subscription = server.onDidChange(() => this.forget());
  }

  /** Of the workflow in this file or, with no file, of the whole project. */
  of(root: string, file: string | undefined): Promise<Drawing | null> {
    const key = JSON.stringify([root, file]);
    const drawing = this.kept.get(key) ?? this.server.ask("mycelium/picture", { root, file });
    drawing.catch(() => this.forget());
    return this.kept.keep(key, drawing);
  }

  forget(): void {
    this.kept.clear();
  }

  dispose(): void {
    this.subscription.dispose();
  }
}
