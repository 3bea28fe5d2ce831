// The manual's own account of what a manifest may say, as the conductor is given it.
import { passageOf } from "../system/manual.js";
import { paragraphs } from "../system/markdown.js";

export function languageOfManifests({ withEdn }: { withEdn: boolean }): string {
  return paragraphs(
    without("manifests", "limits"),
    without("yaml-and-json", "files", "in-the-editor"),
    without("rules"),
    without("scenarios", "when-one-fails"),
    without("prompts", "replies", "who-answers", "testing"),
    without("flows", "by-hand", "the-history", "large-values"),
    textOf("runtime", "borders"),
    textOf("runtime", "resilience"),
    withEdn && without("edn", "converting"),
  ).replace(/ \(help [\w -]+\)/g, "");
}

/** A topic, less its sections that are about the tools. */
function without(topic: string, ...anchors: string[]): string {
  return anchors.reduce((text, anchor) => text.replace(textOf(topic, anchor), ""), textOf(topic));
}

function textOf(topic: string, anchor?: string): string {
  const whole = passageOf(topic);
  const passage = anchor === undefined ? whole : whole?.within.find(({ isAt }) => isAt(anchor));
  if (!passage) throw new Error(`The manual lacks "${anchor ?? topic}": install Mycelium again.`);
  return passage.text;
}
