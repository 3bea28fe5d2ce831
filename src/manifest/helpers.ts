// A helper is a plain function with a contract in contracts/, which cells name under `uses`.
import { fieldOf, nameOf } from "../syntax/form.js";
import { LIMITS } from "../syntax/limits.js";
import type { Report } from "../syntax/problem.js";
import { printKey } from "../syntax/words.js";
import { readDefinition } from "./definitions.js";
import type { Definition, Library } from "./document.js";
import { parseImpl } from "./read-impl.js";
import type { Cell, CellStep, Helper, Implementation, Mention, Workflow } from "./workflow.js";

/** Looks up the helpers of cells, and those of the helpers. Each is read once. */
export class HelperReader {
  private readonly known = new Map<string, Helper | undefined>();

  constructor(
    private readonly library: Pick<Library, "definitionsOf" | "functionsIn">,
    private readonly report: Report,
  ) {}

  /** The cell with its helpers, and with only files left under `uses`. `users` lead to it. */
  resolve(cell: Cell, users: readonly string[] = []): Cell {
    const files: Mention[] = [];
    const helpers = new Map<string, Helper>();
    for (const mention of cell.uses) {
      const byId = this.library.definitionsOf(mention.name).find(({ graph }) => !graph);
      const file = parseImpl(mention.name)?.file ?? "";
      const named = byId
        ? [byId]
        : this.library.functionsIn(file).filter(({ id }) => id.name !== cell.id);
      if (!byId) files.push(mention);
      for (const definition of named) {
        const helper = this.helperOf(definition, mention, [...users, cell.id]);
        if (!helper) continue;
        helpers.set(helper.id, helper);
        this.expectResources(cell, helper, mention);
      }
    }
    const isPlain = helpers.size === 0 && files.length === cell.uses.length;
    return isPlain ? cell : { ...cell, uses: files, helpers: [...helpers.values()] };
  }

  private helperOf(definition: Definition, by: Mention, users: string[]): Helper | undefined {
    const id = definition.id.name;
    if (users.includes(id)) {
      const circle = [...users.slice(users.indexOf(id)), id].map(printKey).join(" > ");
      const message = `${printKey(id)} uses itself, so it can never be built: ${circle}.`;
      this.report({ code: "helper-cycle", span: by.span, message });
    } else if (users.length > LIMITS.nestedWorkflows) {
      this.refuse(by, `Helpers use each other more than ${LIMITS.nestedWorkflows} deep here.`);
    } else if (!this.known.has(id)) this.known.set(id, this.read(definition, by, users));
    return users.includes(id) ? undefined : this.known.get(id);
  }

  private read(definition: Definition, by: Mention, users: string[]): Helper | undefined {
    const { complete, source } = definition.document;
    const name = printKey(definition.id.name);
    if (!complete) {
      const message = `${name} is defined in ${source.file}, which cannot be read. Correct that file.`;
      this.report({ code: "broken-reference", span: by.span, message });
      return undefined;
    }
    const { cell, problems } = readDefinition(definition);
    problems.forEach(this.report);
    if (!cell) return undefined;
    const { impl, args, returns, fakes = [] } = cell;
    if (!impl || !(args ?? returns)) {
      const advice = `In ${source.file}, give it :impl, and :args or :returns.`;
      this.refuse(by, `${name} is no plain function, so other code cannot call it. ${advice}`);
    } else if (fakes[0]) {
      const advice = "Put that under its :requires and :args, in place of :fakes.";
      const why = `takes ${fakes[0].name} from its file, so its users' tests would reach the real one`;
      this.refuse(by, `${name} ${why}. ${advice}`);
    } else return { ...this.resolve(cell, users), impl };
    return undefined;
  }

  private expectResources(user: Cell, helper: Helper, by: Mention): void {
    const own = [...user.requires, ...(user.fakes ?? [])].map(({ name }) => name);
    const lacking = helper.requires.find(({ name }) => !own.includes(name));
    // A file is named for any one of its functions.
    if (!lacking || by.name !== helper.id) return;
    const advice = `Add it to the :requires of ${printKey(user.id)}.`;
    this.refuse(by, `${printKey(helper.id)} is called with ${printKey(lacking.name)}. ${advice}`);
  }

  private refuse({ span }: Mention, message: string): void {
    this.report({ code: "bad-helper", span, message });
  }
}

/** Where the code is, if this is a function that can be a helper. The rest of its contract is not read. */
export function placeOfHelper({
  form,
  graph,
}: Definition): Omit<Implementation, "span"> | undefined {
  const isPlain = (fieldOf(form, "args") ?? fieldOf(form, "returns")) !== undefined;
  if (graph || !isPlain || fieldOf(form, "fakes")) return undefined;
  return parseImpl(nameOf(fieldOf(form, "impl")) ?? "");
}

/** Those that a workflow's own steps use. */
export function helpersOf({ steps }: Workflow): Helper[] {
  return helpersUsedBy([...steps.values()].flatMap((it) => (it.kind === "cell" ? it.cell : [])));
}

/** At any depth. Each comes after the ones that it uses. */
export function helpersUsedBy(cells: readonly Cell[]): Helper[] {
  const found = new Map<string, Helper>();
  const visit = ({ helpers = [] }: Cell): void => {
    for (const helper of helpers) {
      if (found.has(helper.id)) continue;
      visit(helper);
      found.set(helper.id, helper);
    }
  };
  cells.forEach(visit);
  return [...found.values()];
}

/** Whether cells call this helper without waiting: it reaches nothing that takes time. */
export function isSynchronous({ requires, ambient, helpers = [] }: Cell): boolean {
  const waits = requires.length > 0 || ambient.some((it) => it === "files" || it === "network");
  const known = synchronous.get(helpers) ?? helpers.every(isSynchronous);
  synchronous.set(helpers, known);
  return !waits && known;
}

/** Helpers may share helpers, and so be reached on very many paths. */
const synchronous = new WeakMap<readonly Helper[], boolean>();

/** A cell outside any workflow, as a step that leads nowhere. */
export function loneStepOf(cell: Cell): CellStep {
  const { id, span } = cell;
  return { kind: "cell", name: id, span, cell, params: {}, edges: [], dispatches: [] };
}
