// The gate's end of its talk with a probe, through the files of one folder.
import { closeSync, fstatSync, mkdtempSync, openSync, readSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { replaceText } from "../../system/text-file.js";
import { Bell } from "./bell.js";
import { REPORTS_FILE, requestFile, type Report, type Request } from "./protocol.js";

export class ProbeProcess {
  /** What it printed. Present once it has ended by itself. */
  output?: string;
  /** True while a request waits for its answer. */
  isBusy = false;
  readonly folder = mkdtempSync(join(tmpdir(), "mycelium-probe-"));
  private readonly reports = openSync(join(this.folder, REPORTS_FILE), "w+");
  private readonly stop = new AbortController();
  private ended: Promise<unknown> = Promise.resolve();
  private readonly bell = new Bell();
  private stdin?: Writable;
  private closed?: Promise<void>;
  private error?: Error;
  private requests = 0;
  /** How many bytes of its reports have been read. */
  private offset = 0;

  /** `limitMs` is how long it may be silent. */
  constructor(private readonly limitMs: number) {}

  /** `run` runs the probe to its end. */
  start(run: (signal: AbortSignal) => Promise<{ output: string }>): void {
    this.ended = run(this.stop.signal).then(
      ({ output }) => (this.output = output),
      (error: unknown) => (this.error = error as Error),
    );
  }

  /** For a probe that has its process's pipes to itself: each end rings the other's bell through them. */
  readonly talk = (stdin: Writable, stdout: Readable): void => {
    this.stdin = stdin;
    this.bell.wire(stdout);
  };

  /**
   * Whether all went well. Undefined where the process has ended, or has been silent for too long.
   * Without a request, it waits for the cell to load.
   */
  async ask(
    request: Request | undefined,
    signal: AbortSignal,
    hear?: (report: Exclude<Report, { kind: "done" }>) => void,
  ): Promise<boolean | undefined> {
    this.isBusy = true;
    if (request) {
      replaceText(join(this.folder, requestFile(this.requests++)), JSON.stringify(request));
      this.stdin?.write("\n");
    }
    let isWell: boolean | undefined;
    for (let heardAt = performance.now(); ;) {
      signal.throwIfAborted();
      if (this.error) throw this.error;
      const silentMs = performance.now() - heardAt;
      const isOver = this.output !== undefined || silentMs > this.limitMs;
      const reports = this.newReports();
      if (reports.length === 0 && isOver) return undefined;
      for (const report of reports) {
        if (report.kind === "done") isWell = report.isWell;
        else hear?.(report);
      }
      this.isBusy = isWell === undefined;
      if (!this.isBusy) return isWell;
      if (reports.length > 0) heardAt = performance.now();
      await this.bell.sleep(silentMs);
    }
  }

  close(): Promise<void> {
    this.stop.abort();
    return (this.closed ??= this.ended.then(() => {
      closeSync(this.reports);
      return rm(this.folder, { recursive: true, force: true });
    }));
  }

  private newReports(): Report[] {
    const bytes = Buffer.allocUnsafe(fstatSync(this.reports).size - this.offset);
    const read = bytes.subarray(0, readSync(this.reports, bytes, 0, bytes.length, this.offset));
    const whole = read.lastIndexOf("\n") + 1;
    this.offset += whole;
    const lines = whole === 0 ? [] : read.toString("utf8", 0, whole - 1).split("\n");
    return lines.map((line) => JSON.parse(line) as Report);
  }
}
