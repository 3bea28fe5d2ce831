import { isUtf8 } from "node:buffer";
import { readFileSync, realpathSync, statSync } from "node:fs";
import { decodeText, encodingOf } from "../syntax/decode.js";
import { Refusal } from "./refusal.js";
import { replaceText } from "./text-file.js";

/** A file's text, and the way from other text to bytes of the same kind. */
interface Saved {
  readonly text: string;
  readonly mode: number;
  readonly encode: (text: string) => Buffer;
}

const ENCODERS = {
  "utf-8": (text: string) => Buffer.from(text),
  "utf-16le": (text: string) => Buffer.from(text, "utf16le"),
  "utf-16be": (text: string) => Buffer.from(text, "utf16le").swap16(),
};

function savedAt(path: string): Saved {
  const [bytes, { mode }] = [readFileSync(path), statSync(path)];
  const encoding = encodingOf(bytes);
  if (encoding !== "utf-8" || isUtf8(bytes)) {
    const encode = ENCODERS[encoding];
    const mark = encode("\ufeff");
    const lead = mark.equals(bytes.subarray(0, mark.length)) ? "\ufeff" : "";
    return { text: decodeText(bytes), mode, encode: (text) => encode(lead + text) };
  }
  // Latin-1 gives back every byte of an encoding that we do not know.
  const encode = (text: string): Buffer => {
    if (!/[\u0100-\uffff]/.test(text)) return Buffer.from(text, "latin1");
    throw new Refusal(
      "unreadable",
      `Save ${path} as UTF-8: its encoding cannot hold the new text.`,
    );
  };
  return { text: bytes.toString("latin1"), mode, encode };
}

/**
 * Changes a file of the user's, and keeps its encoding, its mode and any link that leads to it.
 * False where the change is none.
 */
export function rewriteText(path: string, change: (text: string) => string): boolean {
  const real = realpathSync(path);
  const { text, mode, encode } = savedAt(real);
  const changed = change(text);
  if (changed !== text) replaceText(real, encode(changed), mode);
  return changed !== text;
}

/** Writes a file that takes the place of another, with that one's encoding, line endings and mode. */
export function writeTextLike(model: string, path: string, text: string): void {
  const saved = savedAt(model);
  replaceText(path, saved.encode(withLineEndingsOf(saved.text, text)), saved.mode);
}

/** New text with the line endings of the text that it goes into. */
export function withLineEndingsOf(surrounding: string, text: string): string {
  return text.replace(/\r?\n/g, surrounding.includes("\r\n") ? "\r\n" : "\n");
}
