import { once } from "node:events";
import { createInterface, emitKeypressEvents, type Key } from "node:readline";
import type { Keyboard } from "../commands/command.js";
import { withoutControls } from "../syntax/words.js";
import { lendTerminal } from "../system/processes/terminal.js";
import { stopSignal } from "./stop-signal.js";

const { stdin, stdout } = process;

/** Gives `talk` the terminal, in raw mode, so that one key is enough for an answer. */
export function withKeyboard<T>(talk: (keyboard: Keyboard) => Promise<T>): Promise<T> {
  emitKeypressEvents(stdin);
  return lendTerminal(() => talk({ say, press, edit }));
}

function say(text: string): void {
  stdout.write(`${withoutControls(text)}\n`);
}

async function press(prompt: string, keys: readonly string[]): Promise<string | undefined> {
  stdout.write(withoutControls(prompt));
  for (;;) {
    const [, { name = "", ctrl }] = (await once(stdin.resume(), "keypress", {
      signal: stopSignal(),
    }).finally(() => stdin.pause())) as [unknown, Key];
    const isEnd = name === "escape" || (ctrl === true && ["c", "d"].includes(name));
    if (!isEnd && (ctrl === true || !keys.includes(name))) continue;
    say(isEnd ? "" : name);
    return isEnd ? undefined : name;
  }
}

async function edit(prompt: string, draft: string): Promise<string | undefined> {
  const editor = createInterface({
    input: stdin,
    output: stdout,
    terminal: true,
    signal: stopSignal(),
  });
  const typed = await new Promise<string | undefined>((resolve) => {
    editor.once("close", () => resolve(undefined)).question(withoutControls(prompt), resolve);
    editor.write(withoutControls(draft));
  });
  editor.close();
  stdin.setRawMode(true);
  if (typed === undefined) say("");
  return typed;
}
