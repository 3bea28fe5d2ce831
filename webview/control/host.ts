import type { FromControl } from "../../src/extension/control/messages.js";

declare const acquireVsCodeApi: () => { postMessage(message: FromControl): void };

const editor = acquireVsCodeApi();

export function send(message: FromControl): void {
  editor.postMessage(message);
}
