// The lines of Markdown or plain text, each with the part that it plays.

export interface Line {
  readonly text: string;
  /** "verbatim" is fenced code, and "hidden" is a comment or front matter. */
  readonly kind: "blank" | "text" | "heading" | "underline" | "rule" | "verbatim" | "hidden";
}

export const HASHES = /^ {0,3}(#{1,6})[ \t]+(.*)$/;
export const LIST_ITEM = /^\s*([-*+•]|\d{1,9}[.)])\s/;
const FRONT_MATTER = /^---[ \t]*\n[\w-]+:[^]*?\n(---|\.\.\.)[ \t]*(?=\n|$)/;

/** Chinese and Japanese break their lines where there is no space. */
const UNSPACED = /^[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff00-\uffef]{2}$/u;

export function linesOf(whole: string): Line[] {
  const plain = whole.replace(/\r\n?/g, "\n");
  const frontMatter = FRONT_MATTER.exec(plain)?.[0].split("\n").length ?? 0;
  let openFence: string | undefined;
  let isInComment = false;
  let canBeUnderlined = false;

  const kindOf = (text: string): Line["kind"] => {
    const fence = /^ {0,3}(`{3,}(?!.*`)|~{3,})/.exec(text)?.[1];
    if (openFence !== undefined) {
      if (fence?.startsWith(openFence)) openFence = undefined;
      return "verbatim";
    }
    if (isInComment || text.startsWith("<!--")) {
      isInComment = !text.includes("-->");
      return "hidden";
    }
    openFence = fence;
    if (fence !== undefined) return "verbatim";
    if (text.trim() === "") return "blank";
    if (HASHES.test(text)) return "heading";
    if (canBeUnderlined && /^ {0,3}(=+|-+)\s*$/.test(text)) return "underline";
    return /^ {0,3}([-=*_]) ?\1 ?\1[-=*_ ]*$/.test(text) ? "rule" : "text";
  };
  return plain.split("\n").map((text, at) => {
    const kind = at < frontMatter ? "hidden" : kindOf(text);
    // Dashes under a bullet, a quotation or a table are a rule.
    canBeUnderlined = kind === "text" && !/^\s*([-*+]\s|[>|])/.test(text);
    return { text, kind };
  });
}

/** The text with each paragraph on one line, so that it is the same however it is wrapped. */
export function unwrapped(text: string): string {
  const lines: string[] = [];
  let isInParagraph = false;

  for (const { text: line, kind } of linesOf(text.normalize().replaceAll("\u00a0", " "))) {
    const isIndented = /^( {4}|\t)/.test(line) && !LIST_ITEM.test(line);
    const isInCode: boolean =
      kind === "verbatim" || (kind === "text" && isIndented && !isInParagraph);
    const isRow = line.trimStart().startsWith("|");
    const words = line.trimEnd().replace(/(?<=\S)[ \t]+/g, " ");
    const rest = words.replace(/^[\s>]+/, "");
    const isProse: boolean = kind === "text" && !isInCode && !isRow && rest !== "";
    if (isProse && isInParagraph && !LIST_ITEM.test(rest)) {
      const seam = `${lines.at(-1)?.slice(-1) ?? ""}${rest.charAt(0)}`;
      lines.push(UNSPACED.test(seam) ? "" : " ", rest);
    } else if (isInCode) lines.push("\n", line);
    else if (isRow) lines.push("\n", words.replace(/-{4,}/g, "---"));
    else if (kind !== "blank" || lines.at(-1) !== "") lines.push("\n", words);
    isInParagraph = isProse;
  }
  return lines.join("").trim();
}
