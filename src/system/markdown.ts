/** A code block whose fence is longer than any run of backticks inside it. */
export function fenced(text: string, language = ""): string {
  const fence = "`".repeat(Math.max(3, longestRunOfBackticks(text) + 1));
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Inline code, on one line. */
export function code(text: string): string {
  const ticks = "`".repeat(longestRunOfBackticks(text) + 1);
  const padding = ticks.length > 1 ? " " : "";
  return `${ticks}${padding}${text.replace(/\s+/g, (gap) => (/[^ ]/.test(gap) ? " " : gap))}${padding}${ticks}`;
}

/** A quotation, so that someone's text cannot pass for a part of the page around it. */
export function quoted(text: string): string {
  const lines = text.trim().split(/\r\n|[\r\n]/);
  return lines.map((line) => `> ${line.trim()}`.trimEnd()).join("\n");
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

/** Paragraphs with blank lines between them. Empty ones are left out. */
export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** A section, or nothing where it has no text. */
export function section(title: string, ...parts: (string | false | undefined)[]): string {
  const text = paragraphs(...parts);
  return text === "" ? "" : `## ${title}\n\n${text}`;
}

function longestRunOfBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** A manifest's text must not become a link, or an image that the editor would fetch. */
export function asText(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]()<>#!|~&:$]/g, "\\$&");
}
