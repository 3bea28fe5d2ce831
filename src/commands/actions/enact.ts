// What a yes does, for the proposals that workers make.
import * as z from "zod";
import { addLesson, LESSON_FILES } from "../../brief/lessons.js";
import { exampleSchema } from "../../journal/cycle.js";
import type { Message } from "../../journal/messages.js";
import { saveExample } from "../../project/examples/save.js";
import { openProject, type Project } from "../../project/project.js";
import { cellNamed } from "../../project/selection.js";
import { counted } from "../../syntax/words.js";
import type { NextStep } from "../../system/refusal.js";
import { idWord } from "../../system/shell-word.js";
import type { Context } from "../command.js";

/** Carries out a proposal that a person has accepted. Where it throws, the proposal stays open. */
export type Enact = (proposal: Message, project: Project, context: Context) => Promise<Enacted>;

export interface Enacted {
  /** One sentence, such as "Added to LESSONS.md." */
  readonly done: string;
  readonly next?: NextStep[];
}

const lessonSchema = z.object({ kind: z.enum(["lesson", "nope"]), text: z.string() });

const enactLesson: Enact = ({ payload }, { root }) => {
  const { kind, text } = lessonSchema.parse(payload);
  addLesson(root, kind, text);
  return Promise.resolve({
    done: `Added to ${LESSON_FILES[kind].file}, which is yours to commit.`,
  });
};

const enactExamples: Enact = ({ payload, cell = "" }, { root }) => {
  const saved = z
    .array(exampleSchema)
    .parse(payload)
    .map((example) => {
      // Each example changes the manifest, so it is read again for the next.
      const project = openProject(root);
      return saveExample(project, cellNamed(project, cell).contracts[0].step.cell, example);
    });
  const added = saved.filter(({ action }) => action === "added").length;
  return Promise.resolve({
    done: `Added ${counted(added, "example")} to ${saved[0]?.file}.`,
    next: [
      {
        command: `mycelium work ${idWord(cell)} --commit`,
        why: "holds the cell to its new contract",
      },
    ],
  });
};

const enactContractChange: Enact = ({ cell = "" }, project) => {
  const { file } = cellNamed(project, cell).contracts[0].step.cell.span.source;
  return Promise.resolve({
    done: `Now make that change in ${file}. Only you or your conductor edit a manifest.`,
    next: [
      {
        command: `mycelium work ${idWord(cell)} --commit`,
        why: "goes on, once the manifest is changed",
      },
    ],
  });
};

/** By a proposal's subject. For any other subject, a yes is only recorded. */
export const ENACTORS = new Map<string, Enact>([
  ["lesson", enactLesson],
  ["examples", enactExamples],
  ["contract-change", enactContractChange],
]);
