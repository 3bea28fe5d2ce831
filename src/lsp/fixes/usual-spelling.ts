/** Which of two near names is the slip, by how the rest of the project spells it. */
import { join } from "node:path";
import type { Definition } from "../../manifest/document.js";
import { filesBehindTypes } from "../../project/source-types/changes.js";
import { fieldOf, textOf } from "../../syntax/form.js";
import type { OpenFile } from "../cursor.js";
import { documentsOf } from "../steps.js";

/** A slip is rare, so the usual name must be this many times as common. */
const CLEAR_LEAD = 2;

type Votes = readonly [number, number];

/** Undefined where the project does not tell. */
export function usualOf(file: OpenFile, one: string, other: string): string | undefined {
  const { open, project } = file;
  const flags = one.toLowerCase() === other.toLowerCase() ? "gu" : "giu";
  const count = (text: string, name: string): number => {
    const word = name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
    return text.match(new RegExp(`(?<![\\p{L}\\d_-])${word}(?![\\p{L}\\d_-])`, flags))?.length ?? 0;
  };
  const each = (text: string): Votes => [count(text, one), count(text, other)];
  const once = (text: string): Votes => [
    Math.sign(count(text, one)),
    Math.sign(count(text, other)),
  ];
  const read = (...files: string[]): string =>
    files.map((it) => open.textOf(join(project.root, it)) ?? "").join("\n");

  // A cell's examples, rules and code repeat its contract, slip and all. They count where they differ from it.
  const votesOfCell = ({ id, form }: Definition): Votes[] => {
    const doc = fieldOf(form, "doc");
    const prose = doc ? textOf(doc) : "";
    const contract = textOf(form).replace(prose, "");
    const [ones, others] = each(contract);
    if (ones + others === 0) return [once(prose)];
    if (ones > 0 && others > 0) return [once(prose), [ones, others]];
    const files = open.cells().get(id.name)?.files;
    const code = once(files ? read(files.source, files.test) : "");
    const differs = code[ones > 0 ? 0 : 1] === 0;
    return [once(prose), once(contract), differs ? code : [0, 0]];
  };
  const inManifests = documentsOf(project, file.file).flatMap(({ source, definitions }) => {
    if (each(source.text).every((it) => it === 0)) return [];
    const rest = definitions.reduce((text, it) => text.replace(textOf(it.form), " "), source.text);
    return [each(rest), ...definitions.flatMap(votesOfCell)];
  });
  const { specs, paths } = project.settings;
  const votes = [
    ...inManifests,
    ...specs.map((it) => once(read(it))),
    once(read(paths.resources, paths.fakes, ...filesBehindTypes(project))),
  ];
  const [ones, others] = votes.reduce((sum, it) => [sum[0] + it[0], sum[1] + it[1]], [0, 0]);
  // A name that none of these has is written somewhere all the same.
  if (ones >= CLEAR_LEAD * Math.max(others, 1)) return one;
  return others >= CLEAR_LEAD * Math.max(ones, 1) ? other : undefined;
}
