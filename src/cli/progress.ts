import type { Context } from "../commands/command.js";
import { withoutControls } from "../syntax/words.js";
import { terminalLoans } from "../system/processes/terminal.js";

type Progress = Pick<Context, "report" | "show">;

const [WRAP_OFF, WRAP_ON] = ["\x1b[?7l", "\x1b[?7h"];

/** In a pipe, plain lines. On a terminal, those lines scroll past above a board that is redrawn. */
export function progressOn(stream: NodeJS.WriteStream): Progress {
  const asLine = (text: string): string => `${withoutControls(text)}\n`;
  const isPlain = !stream.isTTY || process.env.TERM === "dumb";
  let board: string[] = [];
  let drawnRows = 0;
  /** While another program has the terminal, what is reported waits here. */
  let withheld: string | undefined;

  const draw = (above: string, rows = board): void => {
    if (withheld !== undefined) {
      withheld += above;
      return;
    }
    const erase = drawnRows > 0 ? `\x1b[${drawnRows}F\x1b[J` : "";
    // Unwrapped, each line takes one row however wide its letters are.
    const below = rows.length > 0 ? WRAP_OFF + rows.join("") + WRAP_ON : "";
    stream.write(erase + above + below);
    drawnRows = rows.length;
  };
  terminalLoans.on("lent", () => {
    draw("", []);
    withheld = "";
  });
  terminalLoans.on("returned", () => {
    const above = withheld ?? "";
    withheld = undefined;
    draw(above);
  });

  const show = (lines: readonly string[]): void => {
    const room = Math.max(2, Math.floor((stream.rows || 24) / 2));
    const rows = lines.slice(-room).map((line) => asLine(line.replace(/[\n\t]/g, " ")));
    if (rows.join("") === board.join("")) return;
    board = rows;
    draw("");
  };
  return { report: (text) => draw(asLine(text)), show: isPlain ? undefined : show };
}
