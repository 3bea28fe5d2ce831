import { existsSync, unwatchFile, watchFile } from "node:fs";
import * as vscode from "vscode";
import { resultOfError } from "../commands/execute.js";
import { isInside } from "../lsp/paths.js";
import { hasManifestExtension } from "../manifest/files.js";
import type { Status } from "../status/status-shape.js";
import {
  fileIn,
  LOCAL_SETTINGS_FILE,
  proposalsFolderBeside,
  SETTINGS_FILE,
} from "../system/file-names.js";
import type { Activity } from "./control/activity.js";
import type { Chat } from "./control/chat.js";
import type { LanguageServer } from "./language-server.js";
import { oneAtATime } from "./one-at-a-time.js";
import type { OpenDesign } from "./views/next-action.js";

const SETTLE_MS = 150;
const JOURNAL_POLL_MS = 300;
/** A worker that is killed writes nothing, so only looking again can show that it is gone. */
const WORKING_POLL_MS = 3000;

/** Keeps one project's status fresh, whoever does the work: this window, another, or a shell. */
export class StatusWatch implements vscode.Disposable {
  status: Status | undefined;
  design: OpenDesign | undefined;
  /** Why there is no status. */
  fault: string | undefined;
  readonly refresh = oneAtATime(() => this.read());

  private readonly subscriptions: vscode.Disposable[];
  private journal: string | undefined;
  private followed: Activity | undefined;
  private chat: Chat | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isDisposed = false;

  constructor(
    private readonly root: string,
    private readonly server: LanguageServer,
    private readonly onChange: () => void,
  ) {
    const pattern = new vscode.RelativePattern(vscode.Uri.file(root), "**/*");
    const files = vscode.workspace.createFileSystemWatcher(pattern);
    const onFile = ({ fsPath }: vscode.Uri): void => {
      if (this.dependsOn(fsPath)) this.refreshIn(SETTLE_MS);
    };
    this.subscriptions = [
      files,
      files.onDidCreate(onFile),
      files.onDidChange(onFile),
      files.onDidDelete(onFile),
      // A cell also depends on shared code, on quoted text and on git, which no list here covers.
      vscode.workspace.onDidSaveTextDocument(({ uri }) => {
        if (isInside(root, uri.fsPath)) this.refreshIn(SETTLE_MS);
      }),
      vscode.window.onDidChangeWindowState(({ focused }) => {
        if (focused) this.refreshIn(SETTLE_MS);
      }),
    ];
    void this.refresh();
  }

  /** Whether this is a manifest, a settings file, a specification, a cell's file, or a folder that holds a cell's. */
  dependsOn(path: string): boolean {
    if (!isInside(this.root, path)) return false;
    const file = fileIn(this.root, path);
    if (hasManifestExtension(file) || [SETTINGS_FILE, LOCAL_SETTINGS_FILE].includes(file)) {
      return true;
    }
    if (this.status?.specs?.some((spec) => spec.file === file)) return true;
    return (this.status?.workflows ?? [])
      .flatMap(({ cells }) => cells.flatMap(({ files }) => Object.values(files)))
      .some((known) => known === file || known.startsWith(`${file}/`));
  }

  /** What the journal tells beyond the status. It is read only once somebody asks. */
  async activity(): Promise<Activity | undefined> {
    const { Activity } = await import("./control/activity.js");
    const file = this.status?.journal;
    if (file === undefined) return undefined;
    if (this.followed?.file !== file) this.followed = new Activity(file);
    return this.followed;
  }

  private async read(): Promise<void> {
    const known = (): string => JSON.stringify([this.status, this.design, this.fault]);
    const before = known();
    try {
      this.status = await this.server.ask("mycelium/status", { root: this.root });
      this.design = await this.designBeside(this.status.journal);
      this.fault = undefined;
    } catch (error) {
      this.status = this.design = undefined;
      this.fault = resultOfError(error).error?.message;
    }
    if (this.isDisposed) return;
    if (this.status) this.watchJournal(this.status.journal);
    if (this.status?.totals.working && !this.timer) this.refreshIn(WORKING_POLL_MS);
    if (known() !== before) this.onChange();
  }

  /** What reads proposals is large, and is loaded only where there are some. */
  private async designBeside(journal: string): Promise<OpenDesign | undefined> {
    if (!existsSync(proposalsFolderBeside(journal))) return undefined;
    const { Chat } = await import("./control/chat.js");
    if (this.chat?.proposals.journal.file !== journal) this.chat = new Chat(journal);
    const open = this.chat.read().open.find((it) => it.awaitsPerson && !it.isReplying);
    return open && { id: open.id, title: open.title };
  }

  private refreshIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      void this.refresh();
    }, ms);
  }

  private readonly onJournal = (): void => void this.refresh();

  /** By polling: the journal lies under .git, which the editor's watcher skips, and may not exist. */
  private watchJournal(journal: string | undefined): void {
    if (journal === this.journal) return;
    if (this.journal !== undefined) unwatchFile(this.journal, this.onJournal);
    if (journal !== undefined) watchFile(journal, { interval: JOURNAL_POLL_MS }, this.onJournal);
    this.journal = journal;
  }

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.timer);
    this.watchJournal(undefined);
    for (const subscription of this.subscriptions) subscription.dispose();
  }
}
