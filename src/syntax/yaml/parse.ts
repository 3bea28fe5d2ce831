import {
  COLLECTION_STYLE,
  EVENT_ID,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  YAMLException,
  type Event,
  type MappingEvent,
  type ScalarEvent,
  type SequenceEvent,
} from "js-yaml";
import { LIMITS } from "../limits.js";
import type { YamlNode, YamlPair } from "./node.js";

/** The punctuation, anchors and comments between two values. */
const GAP = /(?:[\s,:-]|[#&](?:(?<=#).*|[^\s,[\]{}]*))*/y;
/** What is left of a line after its value, which belongs to the block that the line ends. */
const REST_OF_LINE = /(?:[ \t]*:)?(?:[ \t]+#.*)?/y;
const NO_TEXT =
  /^(?:~|[nN]ull|NULL|[tT]rue|TRUE|[fF]alse|FALSE|0o[0-7]+|0x[\da-fA-F]+|[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;

/**
 * The one document of a text, parsed ten times as fast as `recoverYaml` does it. Undefined where the text
 * has a fault, or something rare that js-yaml does not place, such as a tag or an empty item.
 */
export function parseYaml(text: string): YamlNode | undefined {
  try {
    const events = parseEvents(text, { maxDepth: LIMITS.nesting });
    const [document] = events;
    if (document?.type !== EVENT_ID.DOCUMENT || document.directives.length > 0) return undefined;
    return new NodeBuilder(text, events).root();
  } catch (error) {
    if (error instanceof YAMLException) return undefined;
    throw error;
  }
}

class NodeBuilder {
  private index = 1;
  /** Where the last value ended. Events say where a collection starts, and not where it ends. */
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly events: readonly Event[],
  ) {}

  root(): YamlNode | undefined {
    const root = this.next();
    return root?.kind !== "scalar" && this.index === this.events.length - 1 ? root : undefined;
  }

  /** Undefined for a value that is left out. */
  private next(): YamlNode | undefined {
    const event = this.events[this.index++];
    if (event?.type === EVENT_ID.ALIAS) {
      const name = this.text.slice(event.anchorStart, event.anchorEnd);
      this.at = event.anchorEnd;
      return { kind: "alias", start: event.anchorStart - 1, end: this.at, name };
    }
    if (!event || !("tagStart" in event) || event.tagStart >= 0) return giveUp();
    const anchor =
      event.anchorStart < 0 ? undefined : this.text.slice(event.anchorStart, event.anchorEnd);
    if (event.type !== EVENT_ID.SCALAR) return this.collectionOf(event, anchor);
    if (event.valueStart >= 0) return this.scalarOf(event, anchor);
    return anchor === undefined ? undefined : giveUp();
  }

  private scalarOf(event: ScalarEvent, anchor: string | undefined): YamlNode {
    const { style, valueStart, valueEnd } = event;
    const written = getScalarValue(this.text, event);
    const isPlain = style === SCALAR_STYLE.PLAIN;
    const isBlock = style === SCALAR_STYLE.LITERAL_BLOCK || style === SCALAR_STYLE.FOLDED_BLOCK;
    const quotes = isPlain || isBlock ? 0 : 1;
    const start = isBlock ? this.after(GAP) : valueStart - quotes;
    const value = isPlain ? valueOf(written) : written;
    if (isBlock && written.trim() === "") return giveUp();
    this.at = valueEnd + quotes;
    return { kind: "scalar", start, end: this.at, anchor, value, isPlain };
  }

  private collectionOf(event: MappingEvent | SequenceEvent, anchor: string | undefined): YamlNode {
    const { start, style } = event;
    const isMap = event.type === EVENT_ID.MAPPING;
    const isFlow = style === COLLECTION_STYLE.FLOW;
    // A single pair in a flow list has no braces, and a key may follow a question mark or an anchor.
    if (isFlow ? this.text[start] !== (isMap ? "{" : "[") : "?&".includes(this.text.charAt(start)))
      return giveUp();
    this.at = isFlow ? start + 1 : start;
    const items: YamlNode[] = [];
    const pairs: YamlPair[] = [];
    while (this.events[this.index]?.type !== EVENT_ID.POP) {
      const node = this.next() ?? giveUp();
      if (!isMap) items.push(node);
      else if (node.kind === "scalar") pairs.push({ key: node, value: this.next() });
      else return giveUp();
    }
    this.index++;
    const end = (this.at = isFlow ? this.after(GAP) + 1 : this.endOfBlock());
    if (isFlow && this.text[end - 1] !== (isMap ? "}" : "]")) return giveUp();
    return isMap
      ? { kind: "map", start, end, anchor, pairs }
      : { kind: "list", start, end, anchor, items };
  }

  private endOfBlock(): number {
    const isAtLineStart = "\r\n".includes(this.text.charAt(this.at - 1));
    return isAtLineStart ? this.at : this.after(REST_OF_LINE);
  }

  private after(pattern: RegExp): number {
    pattern.lastIndex = this.at;
    pattern.test(this.text);
    return pattern.lastIndex;
  }
}

/** By YAML 1.2's core schema. js-yaml would take a number that is too large for text. */
function valueOf(plain: string): unknown {
  if (!NO_TEXT.test(plain)) return plain;
  if (/^[tf]/i.test(plain)) return /^t/i.test(plain);
  return /^[n~]/i.test(plain) ? null : Number(plain.replace(/\.inf/i, "Infinity"));
}

function giveUp(): never {
  throw new YAMLException("This is left to the parser that recovers.");
}
