// Elements are made only here, and strings become text nodes: nothing is ever parsed as markup.
import type { Mark } from "../src/graph/drawing.js";

type Attributes = Mark["attributes"];

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  setAttributes(made, attributes);
  made.append(...children);
  return made;
}

/** A button that looks like the text that it holds. */
export function plainButton(
  attributes: Attributes,
  onPress: () => void,
  ...children: (Node | string)[]
): HTMLButtonElement {
  const made = element("button", attributes, ...children);
  made.addEventListener("click", onPress);
  return made;
}

/** Enter sends a form. With Shift it breaks the line, and while a word is composed it ends the word. */
export function isSendKey({ key, shiftKey, isComposing }: KeyboardEvent): boolean {
  return key === "Enter" && !shiftKey && !isComposing;
}

export function svgElement({ tag, attributes, children }: Mark): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  setAttributes(made, attributes);
  for (const child of children) made.append(typeof child === "string" ? child : svgElement(child));
  return made;
}

/** An attribute that is undefined is removed. */
export function setAttributes(target: Element, attributes: Attributes): void {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) target.removeAttribute(name);
    else if (target.getAttribute(name) !== String(value)) target.setAttribute(name, String(value));
  }
}
