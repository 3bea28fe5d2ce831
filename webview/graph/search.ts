import { instancesOf } from "../../src/graph/marks.js";
import type { Part } from "../../src/graph/part.js";
import type { Parts } from "../../src/graph/parts.js";
import { iconButton, textField } from "../controls.js";
import { element, plainButton } from "../dom.js";
import { identityOf } from "./cell-states.js";
import { icon } from "./icon.js";
import type { Intents } from "./intents.js";

const MOST_RESULTS = 30;

/** Finds cells, groups and keys, folded away or not. With no text, it lists the keys. */
export class Search {
  private readonly field = textField("Find a cell or a key", () => this.onChange());
  private readonly results = element("div", { class: "results" });
  private readonly count = element("p", { class: "muted", role: "status" });
  readonly element = element("div", { class: "search", role: "search", hidden: "" });
  private listed?: string;

  constructor(
    private readonly intents: Intents,
    private readonly onChange: () => void,
    private readonly onDismiss: () => void,
  ) {
    const close = iconButton("close", "Close the Search (Escape)", () => this.dismiss());
    this.element.append(
      element("div", { class: "bar" }, this.field, close),
      this.results,
      this.count,
    );
    this.element.addEventListener("keydown", (event) => this.onKey(event));
  }

  open(): void {
    if (this.element.hidden) this.field.value = "";
    this.element.hidden = false;
    this.onChange();
    this.field.focus();
  }

  /** Lists what fits the text, and gives the parts among it: undefined where nothing is sought. */
  show(parts: Parts): Part[] | undefined {
    if (this.element.hidden) return undefined;
    const sought = this.field.value.trim().replace(/^:/, "").toLowerCase();
    const rankOf = (name: string, ...more: (string | undefined)[]): number =>
      [
        name.toLowerCase() === sought,
        name.toLowerCase().startsWith(sought),
        ...[name, ...more].map((text) => text?.toLowerCase().includes(sought)),
      ].indexOf(true);
    const all = parts.within(parts.top);
    const uses = instancesOf(all).flatMap(({ sheet }) => sheet.traffic?.uses ?? []);
    const candidates = sought === "" ? [] : all;
    const found = [
      ...candidates
        .filter(({ kind }) => kind !== "stretch")
        .map((part) => ({
          part,
          key: "",
          rank: rankOf(part.title, identityOf(part), part.node?.doc),
        })),
      ...[...new Set(uses.map(({ key }) => key))].map((key) => ({
        part: undefined,
        key,
        rank: rankOf(key),
      })),
    ]
      .filter(({ rank }) => rank >= 0)
      .sort((a, b) => a.rank - b.rank);

    const first = found.slice(0, MOST_RESULTS);
    const listed = JSON.stringify(first.map(({ part, key }) => [part?.id, key]));
    if (listed !== this.listed)
      this.results.replaceChildren(...first.map((one) => this.rowOf(one)));
    this.listed = listed;
    const rest = found.length > first.length ? `and ${found.length - first.length} more` : "";
    this.count.textContent = found.length === 0 && sought !== "" ? "Nothing matches." : rest;
    return sought === "" ? undefined : found.flatMap(({ part }) => part ?? []);
  }

  private rowOf({ part, key }: { part?: Part; key: string }): HTMLElement {
    const choose = (): void => {
      this.dismiss();
      if (part) this.intents.goTo(part.id);
      else this.intents.pickKey(key);
    };
    const name = part ? part.instance.prefix + part.title : key;
    const note = element("span", { class: "muted" }, part ? identityOf(part) : "key");
    const glyph = part?.kind === "ending" ? "end" : (part?.kind ?? "key");
    return plainButton(
      { class: "row" },
      choose,
      icon(glyph),
      element("span", {}, element("strong", {}, name), " ", note),
    );
  }

  private dismiss(): void {
    this.element.hidden = true;
    this.onChange();
    this.onDismiss();
  }

  private onKey(event: KeyboardEvent): void {
    const stops: HTMLElement[] = [this.field, ...this.results.querySelectorAll("button")];
    const at = stops.findIndex((stop) => stop === event.target);
    if (event.key === "Escape") this.dismiss();
    else if (event.key === "Enter" && at === 0) stops[1]?.click();
    else if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else return;
    event.preventDefault();
  }
}
