import { EventEmitter } from "node:events";

/** Says "lent" and "returned", so that whoever draws on the terminal can keep off it meanwhile. */
export const terminalLoans = new EventEmitter<{ lent: []; returned: [] }>();

let lastLoan: Promise<unknown> = Promise.resolve();
/** Shows the cursor, and turns off colours, bracketed paste and reports of focus and mouse. */
const PLAIN_MODES = "\x1b[?25h\x1b[0m\x1b[?2004l\x1b[?1004l\x1b[?1000l\x1b[?1006l";

export function hasTerminal(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}

/** Gives this process's terminal to one program at a time, and restores it however that ends. */
export function lendTerminal<T>(work: () => Promise<T>): Promise<T> {
  const loan = lastLoan.then(async () => {
    terminalLoans.emit("lent");
    // Entering raw mode saves the terminal's settings, and leaving it puts them back.
    process.stdin.setRawMode(true);
    try {
      return await work();
    } finally {
      // The terminal may have been closed.
      process.stdin.on("error", () => undefined).setRawMode(false);
      process.stdout.write(PLAIN_MODES);
      terminalLoans.emit("returned");
    }
  });
  lastLoan = loan.catch(() => undefined);
  return loan;
}
