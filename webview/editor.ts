// A page may ask for the editor only once, so every part of it gets the editor here.

interface Editor {
  postMessage(message: unknown): void;
  getState(): PageState | undefined;
  setState(state: PageState): void;
}

/** What the editor keeps of a page over a reload. */
interface PageState {
  /** What the page is about, for the extension to open it on that again. */
  readonly subject?: unknown;
  readonly drafts?: Record<string, Draft | undefined>;
}

/** What is typed into a form and not sent yet, by the names of its fields. */
export type Draft = Readonly<Record<string, string>>;

declare const acquireVsCodeApi: () => Editor;

const editor = acquireVsCodeApi();

export function post(message: unknown): void {
  editor.postMessage(message);
}

export function keepSubject(subject: unknown): void {
  editor.setState({ ...editor.getState(), subject });
}

export function draftOf(key: readonly unknown[]): Draft | undefined {
  return editor.getState()?.drafts?.[JSON.stringify(key)];
}

/** With no draft, the one that was kept is dropped. */
export function keepDraft(key: readonly unknown[], draft: Draft | undefined): void {
  const state = editor.getState();
  editor.setState({ ...state, drafts: { ...state?.drafts, [JSON.stringify(key)]: draft } });
}
