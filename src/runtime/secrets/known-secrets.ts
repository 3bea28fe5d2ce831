import { preview } from "../../schema/preview.js";
import { MASK } from "../../schema/secrets.js";

/** A shorter secret is looked for in messages only: data would be full of its doubles. */
const SHORTEST_IN_DATA = 4;
/** A shorter secret counts only as a whole word. */
const SHORTEST_WITHIN_A_WORD = 6;
/** Of a part that is a secret by itself, such as the token in "Bearer …", or one cookie of several. */
const SHORTEST_PART = 12;

const WORD = /[\p{L}\p{N}]/u;

/** The texts of the secrets that a run has met, to be found wherever they are quoted or copied. */
export class KnownSecrets {
  private readonly texts = new Set<string>();
  /** By how they begin, so that a search takes no longer for knowing many. The longest first. */
  private readonly lengths = new Map<number, number[]>();

  constructor() {
    // It stands for itself, so that the secret "secret" is not found in it.
    this.addText(MASK);
  }

  has(text: string): boolean {
    return this.texts.has(text);
  }

  /** Also as JSON, a URL and our own messages write it. */
  add(secret: string): void {
    if (this.has(secret)) return;
    this.addText(secret);
    this.addText(preview(secret).replace(/^"|"$/g, ""));
    if (!/\W/.test(secret)) return;
    this.addText(JSON.stringify(secret).slice(1, -1));
    if (!/\p{Surrogate}/u.test(secret)) this.addText(encodeURIComponent(secret));
    for (const part of secret.split(/[\s;=]+/)) {
      if (part.length >= SHORTEST_PART) this.addText(part);
    }
  }

  maskedIn(text: string, where: "message" | "data"): string {
    let [masked, done] = ["", 0];
    for (let at = 0; at < text.length; at++) {
      const lengths = this.lengths.get(beginningOf(text, at));
      const length =
        lengths?.find((it) => this.standsAt(text, at, it)) ??
        (where === "message" ? [3, 2, 1].find((it) => this.standsAt(text, at, it)) : undefined);
      if (length === undefined) continue;
      masked += text.slice(done, at) + MASK;
      done = at + length;
      at = done - 1;
    }
    return masked + text.slice(done);
  }

  private standsAt(text: string, at: number, length: number): boolean {
    if (at + length > text.length || !this.has(text.slice(at, at + length))) return false;
    const isInAWord = WORD.test(text.charAt(at - 1) + text.charAt(at + length));
    return length >= SHORTEST_WITHIN_A_WORD || !isInAWord;
  }

  private addText(text: string): void {
    this.texts.add(text);
    if (text.length < SHORTEST_IN_DATA) return;
    const beginning = beginningOf(text, 0);
    const lengths = this.lengths.get(beginning) ?? [];
    if (lengths.includes(text.length)) return;
    this.lengths.set(
      beginning,
      [...lengths, text.length].sort((a, b) => b - a),
    );
  }
}

/** A small number for the first few characters from here on. */
function beginningOf(text: string, at: number): number {
  let hash = 0;
  for (let next = at; next < at + SHORTEST_IN_DATA; next++) {
    hash = (hash << 7) ^ text.charCodeAt(next);
  }
  return hash;
}
