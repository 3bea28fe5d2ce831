// Turns of phrase that every layer uses.

/** Such as "1 cell" or "2,000 cells". */
export function counted(count: number, noun: string): string {
  return `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** By hand, since Intl takes longer to start than a check does to run. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** What a caught error says. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Without the half of a character that a cut may have left, which an API would refuse. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "");
}

/** A name as a keyword, or in quotes where no keyword can hold it. */
export function printKey(key: string): string {
  return /^[^\s,()[\]{}";\\]*[^\s,()[\]{}";\\/:]$/.test(key) ? `:${key}` : JSON.stringify(key);
}

/** Text from a manifest or an agent must not be able to steer the terminal. */
export function withoutControls(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(/[^\P{Cc}\n\t]/gu, (control) => {
    return `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

/** For a label in the editor, where `$(name)` would be an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

/** At most a few paths by name, for a message. */
export function listed(paths: readonly string[], most = 10): string {
  const rest = paths.length > most ? ` and ${paths.length - most} more` : "";
  return paths.slice(0, most).join(", ") + rest;
}

export function indent(text: string): string {
  return text.replace(/(^|\n)(?=[^\n])/g, "$1  ");
}
