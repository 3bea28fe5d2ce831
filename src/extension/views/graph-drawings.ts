import type { Drawing } from "../../lsp/protocol.js";
import type { LanguageServer } from "../language-server.js";

/** The server's drawings, kept until it says that something changed. A large one is megabytes. */
export class Drawings {
  private readonly kept = new Map<string, Promise<Drawing | null>>();
  private readonly subscription: { dispose(): unknown };

  constructor(private readonly server: LanguageServer) {
    this.subscription = server.onDidChange(() => this.forget());
  }

  /** Of the workflow in this file or, with no file, of the whole project. */
  of(root: string, file: string | undefined): Promise<Drawing | null> {
    const key = JSON.stringify([root, file]);
    const drawing = this.kept.get(key) ?? this.server.ask("mycelium/picture", { root, file });
    drawing.catch(() => this.forget());
    this.kept.set(key, drawing);
    return drawing;
  }

  forget(): void {
    this.kept.clear();
  }

  dispose(): void {
    this.subscription.dispose();
  }
}
