// The answers of one call of `evidence`, and what follows from them: workers, and files to commit.
import { join } from "node:path";
import * as z from "zod";
import type { WorkerOptions } from "../../build/launch-settings.js";
import { saveAnswer } from "../../build/open-points/answers.js";
import type { Asking, Correction } from "../../build/open-points/question.js";
import type { LaunchReport } from "../../build/report-shape.js";
import { changesIn } from "../../git/checkouts.js";
import { findRepository } from "../../git/repository.js";
import { fileIn, type Project } from "../../project/project.js";
import { cellNamed } from "../../project/selection.js";
import { counted, listed } from "../../syntax/words.js";
import { Refusal, type NextStep } from "../../system/refusal.js";
import { idArgument, idWord, shellWord } from "../../system/shell-word.js";
import type { Context, Outcome } from "../command.js";
import { launchCells } from "./launch.js";

export const answersSchema = z.object({
  confirmed: z.int(),
  /** The ids of the cells that got a No. */
  corrected: z.array(z.string()),
  /** The files that they changed, from the project's root. */
  files: z.array(z.string()),
  /** Those of them that are left to commit. */
  uncommitted: z.array(z.string()),
  /** True where a corrected cell's code is only saved, so that its worker must work in place. */
  inPlace: z.boolean(),
});
type Answers = z.output<typeof answersSchema>;

export class Answering {
  private confirmed = 0;
  private readonly corrected: string[] = [];
  private readonly files = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly context: Context,
  ) {}

  /** Without `right`, the answer is Yes. */
  readonly save = async ({ cell, point: { id } }: Asking, right?: Correction): Promise<void> => {
    const changed = await saveAnswer(this.project.root, { cell, id, right }, this.context.signal);
    for (const file of changed) this.files.add(file);
    if (right) this.corrected.push(cell);
    else this.confirmed++;
  };

  /** The answers are saved already, so a launch that is refused loses nothing. */
  async startWorkers(options: WorkerOptions): Promise<Outcome<LaunchReport> | undefined> {
    const { corrected, context } = this;
    if (corrected.length === 0) return undefined;
    const inPlace = await this.isInPlace();
    try {
      return await launchCells(
        { ...options, targets: corrected.map(idArgument), inPlace, commit: !inPlace },
        context,
      );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      context.warn(`no worker was started. ${error.message}`);
      return undefined;
    }
  }

  async report(): Promise<Answers> {
    const { confirmed, corrected } = this;
    const files = [...this.files];
    const uncommitted = await uncommittedAmong(this.project, files);
    return { confirmed, corrected, files, uncommitted, inPlace: await this.isInPlace() };
  }

  private async isInPlace(): Promise<boolean> {
    const own = this.corrected
      .map((id) => cellNamed(this.project, id).files)
      .flatMap(({ source, test }) => [source, test]);
    return (await uncommittedAmong(this.project, own)).length > 0;
  }
}

async function uncommittedAmong({ root }: Project, files: readonly string[]): Promise<string[]> {
  const repository = files.length > 0 ? await findRepository(root) : undefined;
  if (!repository) return [];
  const changed = new Set((await changesIn(repository.top)).map(({ path }) => path));
  return files.filter((file) => changed.has(repository.prefix + file));
}

export function describeAnswers({ confirmed, corrected, files, uncommitted }: Answers): string {
  if (files.length === 0) return "Nothing was changed.";
  const commit = uncommitted.length > 0 ? ` Commit ${listed(uncommitted)}.` : "";
  return `Saved ${counted(confirmed + corrected.length, "example")}.${commit}`;
}

export function adviceOnCorrected({ corrected, inPlace }: Answers): NextStep {
  const command = `mycelium work ${corrected.map(idWord).join(" ")} ${inPlace ? "--in-place" : "--commit"}`;
  return { command, why: "has a worker make it so" };
}

export function adviceOnCommit(
  { uncommitted }: Answers,
  { root }: Project,
  { cwd }: Context,
): NextStep[] {
  if (uncommitted.length === 0) return [];
  const paths = uncommitted.map((file) => shellWord(fileIn(cwd, join(root, file)))).join(" ");
  const command = `git add -- ${paths} && git commit -m "Add examples" -- ${paths}`;
  return [{ command, why: "keeps your answers" }];
}
