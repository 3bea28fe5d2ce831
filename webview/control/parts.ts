// News arrives twice a second. Only what changed is redrawn, so that focus and selections stay.

/** A piece of the page that can be told what to show. */
export interface Part<Data> {
  readonly element: HTMLElement;
  show(data: Data): void;
  /** Called when its item has left a list. */
  onGone?(): void;
}

export type Content = Node | string | false | undefined;

/** Draws its content afresh when the data differs from the last, and hides when it has none. */
export function slot<Data>(element: HTMLElement, draw: (data: Data) => Content[]): Part<Data> {
  let shown: string | undefined;
  return {
    element,
    show(data) {
      const text = JSON.stringify([data]);
      if (text === shown) return;
      shown = text;
      const content = present(draw(data));
      element.replaceChildren(...content);
      element.hidden = content.length === 0;
    },
  };
}

export function present(content: Content[]): (Node | string)[] {
  return content.filter((one): one is Node | string => Boolean(one));
}

/** One part for each item. An item keeps its part for as long as its key is in the list. */
export function keyedList<Item>(
  element: HTMLElement,
  make: (item: Item) => Part<Item>,
  keyOf: (item: Item) => string,
): Part<Item[]> {
  const parts = new Map<string, Part<Item>>();
  return {
    element,
    show(items) {
      const keys = new Set(items.map(keyOf));
      for (const [key, part] of parts) {
        if (keys.has(key)) continue;
        part.element.remove();
        part.onGone?.();
        parts.delete(key);
      }
      let next = element.firstElementChild;
      for (const item of items) {
        const part = parts.get(keyOf(item)) ?? make(item);
        parts.set(keyOf(item), part);
        part.show(item);
        if (part.element === next) next = next.nextElementSibling;
        else element.insertBefore(part.element, next);
      }
    },
  };
}
