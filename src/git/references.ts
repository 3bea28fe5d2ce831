/** Where a number after `#` or `GH-` begins, a name after `@`, and the number in an issue's address. */
const REFERENCE = /(?<=#|\bGH-|\/(?:issues|pull)\/)(?=\d)|(?<=(?<!\w)@)(?=\w)/gi;

/**
 * For a commit's message or a title, which have no code spans: with a zero-width space in it,
 * `Closes #1` closes no issue, and `@team` calls nobody.
 */
export function withoutReferences(text: string): string {
  return text.replace(REFERENCE, "\u200b");
}
