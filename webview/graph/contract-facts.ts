// The sections of the details pane that tell of a contract.
import type { Contract, TypedKey, Written } from "../../src/graph/contracts.js";
import type { ShowPicture } from "../../src/graph/messages.js";
import { element, plainButton } from "../dom.js";
import type { Progress } from "./cell-states.js";
import { muted, section } from "./facts.js";
import { hasEditor, send } from "./host.js";
import { icon } from "./icon.js";
import type { Intents } from "./intents.js";
import { lookOf } from "./situations.js";

/** `reading` is the heading of the keys that it reads. */
export function contractSections(
  contract: Contract,
  reading: string,
  { cells, scenarios, actions, isProposal }: ShowPicture,
  intents: Intents,
): HTMLElement[] {
  const { node, reads, outcomes, requires, prompt, each, resume, impl } = contract;
  const keyRows = (keys: readonly TypedKey[]): HTMLElement[] =>
    keys.length > 0 ? keys.map((key) => keyRow(key, intents)) : [muted("nothing")];
  const adding = node === undefined ? "Output" : "Adds";
  const canReveal = hasEditor && !isProposal;
  const reveal = ({ location }: Written): (() => void) | undefined =>
    canReveal
      ? () => send({ type: "reveal", node: node ?? "", location, keepFocus: false })
      : undefined;

  const examples = (contract.examples ?? []).map((example) => {
    return pressable({ class: "entry" }, reveal(example), element("code", {}, example.text));
  });
  const helpers = (contract.helpers ?? []).map((helper) => {
    const progress = cells.find(({ id }) => id === helper.text);
    return stateRow(element("code", {}, helper.text), progress, reveal(helper));
  });
  const stories = (contract.scenarios ?? []).map((scenario) => {
    const { text: name } = scenario;
    const progress = scenarios?.find((it) => it.name === name);
    const show = (): void => send({ type: "showScenario", name });
    return stateRow(name, progress, actions.includes("test") ? show : reveal(scenario));
  });
  return [
    ...section("Prompt", prompt === undefined ? [] : [element("pre", {}, prompt)]),
    ...section(reading, keyRows(reads)),
    ...(each ? section(`For each item of ${each.of}`, each.reads.map(itemRow)) : []),
    ...outcomes.flatMap(({ label, adds }) => {
      return section(label === undefined ? adding : `${adding} on ${label}`, keyRows(adds));
    }),
    ...section("Halts for", resume ? keyRows(resume) : []),
    ...section("Given", codeRows(contract.given)),
    ...section("Ensures", codeRows(contract.ensures)),
    ...section("Examples", examples),
    ...section("Requires", codeRows(requires.length > 0 ? [requires.join(", ")] : [])),
    ...section("Helpers", helpers),
    ...section("Function", codeRows(impl === undefined ? [] : [impl])),
    ...section("Types from", codeRows(contract.origins)),
    ...section("Context", codeRows(contract.context)),
    ...section("Scenarios", stories),
  ];
}

function keyRow(typed: TypedKey, intents: Intents): HTMLElement {
  const { key } = typed;
  const attributes = { class: "key", title: `Show how ${key} flows` };
  const name = plainButton(attributes, () => intents.pickKey(key), key);
  return element("div", { class: "entry" }, name, " ", typeOf(typed));
}

/** An item is under no key of the workflow's map, so there is no flow to show. */
function itemRow(typed: TypedKey): HTMLElement {
  return element("div", { class: "entry" }, element("code", {}, typed.key), " ", typeOf(typed));
}

function typeOf({ type, optional, secret }: TypedKey): HTMLElement {
  const notes = [type, optional && "optional", secret && "secret"];
  return element("code", { class: "muted" }, notes.filter(Boolean).join(", "));
}

function codeRows(lines: readonly string[] = []): HTMLElement[] {
  return lines.map((line) => element("div", { class: "entry" }, element("code", {}, line)));
}

function stateRow(
  name: Node | string,
  progress: Progress | undefined,
  onPress: (() => void) | undefined,
): HTMLElement {
  const look = progress && lookOf(progress);
  const title = progress && [progress.state, progress.reason].filter(Boolean).join(": ");
  const attributes = { class: "row", "data-state": look?.glyph, title };
  const glyph = look ? [icon(look.glyph)] : [];
  return pressable(attributes, onPress, ...glyph, element("span", {}, name));
}

function pressable(
  attributes: Record<string, string | undefined>,
  onPress: (() => void) | undefined,
  ...children: Node[]
): HTMLElement {
  return onPress
    ? plainButton(attributes, onPress, ...children)
    : element("div", attributes, ...children);
}
