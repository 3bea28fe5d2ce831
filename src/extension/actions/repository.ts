import { git } from "../../git/git.js";
import { findRepository } from "../../git/repository.js";
import { messageOf } from "../../syntax/words.js";
import { endWith } from "./action.js";

/** Gives work a commit to start from. It is empty: which of their files to commit is the user's choice. */
export async function startRepository(root: string): Promise<void> {
  try {
    if (!(await findRepository(root))) await git(root, ["init"]);
    await git(root, ["commit", "--allow-empty", "--only", "--message", "Start the project"]);
  } catch (error) {
    endWith("warning", messageOf(error));
  }
}
