import type { FromGraph } from "../../src/graph/from-graph.js";
import type { Layout } from "../../src/graph/layout.js";
import type { LaidOut, ShowPicture, ToGraph } from "../../src/graph/messages.js";
import type { Sketch } from "../../src/graph/sketch.js";

declare const acquireVsCodeApi: (() => { postMessage(message: FromGraph): void }) | undefined;

const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;

export const hasEditor = editor !== undefined;

/** In a file of its own, with no editor around it, nobody hears. */
export function send(message: FromGraph): void {
  editor?.postMessage(message);
}

/** Messages come from the editor, or else there is just the one that the page holds. */
export function listen(receive: (message: Exclude<ToGraph, LaidOut>) => void): void {
  if (!editor) {
    const message = embedded("picture");
    if (message) receive(message as ShowPicture);
    return;
  }
  let picture: string | undefined;
  addEventListener("message", ({ data }: MessageEvent<Uint8Array>) => {
    const text = new TextDecoder().decode(data);
    if (text === picture) return;
    const message = JSON.parse(text) as ToGraph;
    if (message.type === "show" || message.type === "empty") picture = text;
    if (message.type === "laidOut") takeAnswer(message);
    else receive(message);
  });
  send({ type: "ready" });
}

/** What `graph --format html` has put into the page under this id. */
export function embedded(id: string): unknown {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

let request: { shape: string; settle(answer: LaidOut): void } | undefined;

function takeAnswer(answer: LaidOut): void {
  if (answer.shape === request?.shape) request.settle(answer);
}

/** The editor has a warm ELK. One in this page would take longer to start than all the rest. */
export function askForLayout(sketch: Sketch): Promise<Layout> {
  const shape = JSON.stringify(sketch);
  request?.settle({ type: "laidOut", shape, fault: "a newer one was asked for" });
  return new Promise((resolve, reject) => {
    request = {
      shape,
      settle: (answer) =>
        "layout" in answer ? resolve(answer.layout) : reject(new Error(answer.fault)),
    };
    send({ type: "layOut", sketch });
  });
}
