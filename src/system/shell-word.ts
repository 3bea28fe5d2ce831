/** The text as one word of a POSIX shell, quoted only where it must be. */
export function shellWord(text: string): string {
  return /^(?!=)[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

/** A cell's or a workflow's id as an argument. Its colon keeps a leading dash from being a flag. */
export function idArgument(id: string): string {
  return id.startsWith("-") ? `:${id}` : id;
}

export function idWord(id: string): string {
  return shellWord(idArgument(id));
}
