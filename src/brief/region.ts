import { keysAvailableAt, producersAt } from "../analysis/available.js";
import { describeEach, inputOfStep } from "../manifest/each.js";
import { START, type Step } from "../manifest/workflow.js";
import { contractSections } from "../project/contract/text.js";
import type { Region } from "../project/selection.js";
import { bullets, code, paragraphs, section } from "../system/markdown.js";
import { idWord } from "../system/shell-word.js";

/** All that one needs to take charge of a region: its cells' contracts, its wiring and its border. */
export function regionBriefOf(region: Region, program: string): string {
  const { name, workflow, steps, cells } = region;
  const inside = new Set(steps.map((step) => step.name));
  const links = [...workflow.steps.values()].flatMap(linksOf);
  const linksWhere = (from: boolean, to: boolean): string[] =>
    links
      .filter((link) => inside.has(link.from) === from && inside.has(link.to) === to)
      .map((link) => `${code(link.from)} to ${code(link.to)}${link.when}`);
  const ids = cells.map(({ id }) => idWord(id)).join(" ");
  const text = paragraphs(
    `# The region ${code(name)} of ${code(workflow.id)}`,
    "The rest of the workflow matters here only at the border. Each cell has its own two files, and imports no other cell.",
    section("Steps", bullets(steps.map(describeStep))),
    section(
      "Ways in",
      bullets([...(inside.has(START) ? ["The run starts here."] : []), ...linksWhere(false, true)]),
    ),
    section("Keys that come from outside", bullets(keysFromOutside(region, inside))),
    section("Ways within", bullets(linksWhere(true, true))),
    section("Ways out", bullets(linksWhere(true, false))),
    cells.length > 0 &&
      section(
        "Building it",
        bullets([
          `${code(`${program} work ${ids} --workflow ${idWord(workflow.id)}`)} gives each cell to a worker.`,
          `${code(`${program} brief <cell>`)} is one worker's whole brief.`,
        ]),
      ),
    ...cells.map((cell) =>
      paragraphs(
        `# The cell ${code(cell.id)}`,
        `Its files: ${code(cell.files.source)} and ${code(cell.files.test)}.`,
        contractSections(cell),
      ),
    ),
  );
  return `${text}\n`;
}

export function linksOf({
  name,
  edges,
  onError,
}: Step): { from: string; to: string; when: string }[] {
  return [
    ...edges.map(({ label, target }) => {
      return { from: name, to: target.name, when: label ? `, on ${code(label.name)}` : "" };
    }),
    ...(onError ? [{ from: name, to: onError.name, when: ", if it fails" }] : []),
  ];
}

export function describeStep(step: Step): string {
  const name = code(step.name) + (step.each ? `, for ${describeEach(step.each)}` : "");
  if (step.kind === "cell") return `${name}: the cell ${code(step.cell.id)}`;
  if (step.kind === "workflow") return `${name}: the workflow ${code(step.workflow.id)}`;
  const members = step.kind === "join" ? step.members.map((member) => code(member.name)) : [];
  return `${name}: joins ${members.join(", ")}`;
}

function keysFromOutside({ workflow, steps }: Region, inside: ReadonlySet<string>): string[] {
  const lines = steps.flatMap((step) => {
    if (step.kind !== "cell") return [];
    const read = new Set(inputOfStep(step).entries.map(({ key }) => key));
    return keysAvailableAt(workflow, step.name)
      .filter(({ key }) => read.has(key))
      .flatMap(({ key }) =>
        producersAt(workflow, step.name, key)
          .filter((producer) => !inside.has(producer.step ?? ""))
          .map(
            ({ step: by }) =>
              `${code(key)}, from ${by === undefined ? "the run's input" : code(by)}`,
          ),
      );
  });
  return [...new Set(lines)];
}
