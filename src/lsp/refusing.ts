import { LSPErrorCodes, ResponseError } from "vscode-languageserver";
import { CannotEdit } from "./edits/forms.js";

/** Lets the reason why an edit cannot be made reach the user as it is worded. */
export function refusing<Result>(answer: () => Result): Result {
  try {
    return answer();
  } catch (error) {
    if (!(error instanceof CannotEdit)) throw error;
    throw new ResponseError(LSPErrorCodes.RequestFailed, error.message);
  }
}
