import type { FromControl } from "../../src/extension/control/messages.js";
import { post } from "../editor.js";

export const send: (message: FromControl) => void = post;
