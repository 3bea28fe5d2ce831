import { button } from "../controls.js";
import { element, isSendKey, setAttributes } from "../dom.js";
import { draftOf, keepDraft } from "../editor.js";

interface Wording {
  /** Tells its draft from those of other boxes. */
  readonly key: readonly unknown[];
  readonly label: string;
  readonly hint: string;
  readonly verb: string;
  readonly onSend: (said: { words: string; attach?: boolean }) => void;
}

export interface Composer {
  readonly element: HTMLElement;
  /** `received` grows when a message has been stored. True where that was this box's. */
  show(now: { received: number; isBusy: boolean }): boolean;
  isEmpty(): boolean;
  focus(): void;
}

/** A box for a message. It keeps the text until that is stored, since a call may be refused. */
export function composer({ key, label, hint, verb, onSend }: Wording): Composer {
  const field = element("textarea", { rows: 1, "aria-label": label, placeholder: hint });
  field.value = draftOf(key)?.text ?? "";
  const keep = (): void => keepDraft(key, field.value === "" ? undefined : { text: field.value });
  field.addEventListener("input", keep);
  const submit = button(verb, "secondary", () => trySending());
  const withFiles = button("With Files…", "secondary", () => trySending(true));
  setAttributes(withFiles, { title: `${verb} with a specification attached` });
  let now = { received: 0, isBusy: false };
  let sent: { text: string; received: number } | undefined;

  function trySending(attach?: true): void {
    if (now.isBusy || (field.value.trim() === "" && !attach)) return;
    sent = { text: field.value, received: now.received };
    now = { ...now, isBusy: true };
    onSend({ words: field.value, ...(attach && { attach }) });
  }
  field.addEventListener("keydown", (event) => {
    if (!isSendKey(event)) return;
    event.preventDefault();
    trySending();
  });
  return {
    element: element("div", { class: "composer" }, field, submit, withFiles),
    show(latest) {
      now = latest;
      for (const each of [submit, withFiles])
        setAttributes(each, { disabled: now.isBusy ? "" : undefined });
      if (!sent || now.received <= sent.received) return false;
      // Whatever was typed since stays.
      if (field.value.startsWith(sent.text)) field.value = field.value.slice(sent.text.length);
      keep();
      sent = undefined;
      return true;
    },
    isEmpty: () => field.value === "",
    focus: () => field.focus(),
  };
}
