import * as z from "zod";

/** What a command did with a file. */
export const fileAction = z.enum(["created", "updated", "removed", "kept"]);
export type FileAction = z.output<typeof fileAction>;

export interface InitialFile {
  file: string;
  action: FileAction;
}
