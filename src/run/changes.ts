import { once } from "node:events";
import { watch } from "chokidar";
import { hasManifestExtension } from "../manifest/files.js";
import { fileIn, type Project } from "../project/project.js";
import { LOCAL_SETTINGS_FILE, SETTINGS_FILE } from "../project/settings.js";

const CODE = /\.[cm]?[jt]sx?$/;
const NOT_SOURCE = /(^|\/)(node_modules(\/|$)|\.[^./])/;
/** An editor saves in several writes, and git changes many files at once. */
const QUIET_MS = 80;

export interface Changes {
  /** The files that changed since the last call, once there are any. None if the signal aborts. */
  next(): Promise<string[]>;
  close(): Promise<void>;
}

/** Watches code, manifests, settings and `others`, but no data file that a run may write itself. */
export async function watchSources(
  { root, folders }: Project,
  others: readonly string[],
  signal: AbortSignal,
): Promise<Changes> {
  const named = [SETTINGS_FILE, LOCAL_SETTINGS_FILE, ...others.map((path) => fileIn(root, path))];
  const isSource = (file: string): boolean =>
    CODE.test(file) ||
    named.includes(file) ||
    (hasManifestExtension(file) && Object.values(folders).some((it) => file.startsWith(`${it}/`)));
  const watcher = watch([root, ...others], {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    ignored: (path, stats) => {
      const file = fileIn(root, path);
      if (named.includes(file)) return false;
      return NOT_SOURCE.test(file) || (stats?.isFile() === true && !isSource(file));
    },
  });

  const changed = new Set<string>();
  let fault: Error | undefined;
  let timer: NodeJS.Timeout | undefined;
  let wake: (() => void) | undefined;
  const wakeSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => wake?.(), QUIET_MS);
  };
  watcher.on("all", (_event, path) => {
    if (!isSource(fileIn(root, path))) return;
    changed.add(fileIn(root, path));
    wakeSoon();
  });
  watcher.on("error", (cause) => {
    fault = new Error(`The files cannot be watched: ${String(cause)}`);
    wakeSoon();
  });
  signal.addEventListener("abort", wakeSoon);
  const close = (): Promise<void> => {
    clearTimeout(timer);
    signal.removeEventListener("abort", wakeSoon);
    return watcher.close();
  };
  await once(watcher, "ready").catch(() => undefined);

  const next = async (): Promise<string[]> => {
    while (changed.size === 0 && !signal.aborted && !fault) {
      await new Promise<void>((resolve) => (wake = resolve));
    }
    if (fault) throw fault;
    const files = signal.aborted ? [] : [...changed];
    changed.clear();
    return files;
  };
  return { next, close };
}
