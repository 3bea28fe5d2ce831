import { digestOf } from "./digest.js";

/** An id as a relative path without an extension, which cannot leave the folder that it is put in. */
export function stemOf(id: string): string {
  return id.split("/").map(fileNameOf).join("/");
}

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
const PLAIN_FILE_NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_-]*(\.[\p{L}\p{N}_-]+)*$/u;
const LONGEST_NAME = 60;

function fileNameOf(part: string): string {
  const isSafe =
    PLAIN_FILE_NAME.test(part) &&
    part.length <= LONGEST_NAME &&
    !WINDOWS_DEVICE.test(part) &&
    !/\.(contract|test|d)$|^node_modules$/.test(part);
  return isSafe ? part : distinctSlug(part);
}

/** A name for a branch or a folder: lower-case words and dashes. An unusual id gets a digest too. */
export function slugOf(id: string): string {
  const isPlain = /^[a-z0-9]+([-/_][a-z0-9]+)*$/.test(id) && id.length <= LONGEST_NAME;
  return isPlain && !WINDOWS_DEVICE.test(id) ? id.replaceAll("/", "-") : distinctSlug(id);
}

function distinctSlug(text: string): string {
  const words = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  const readable = (words ?? []).join("-").slice(0, 40).replace(/-$/, "");
  const digest = digestOf(text).slice(0, 6);
  return readable === "" ? digest : `${readable}-${digest}`;
}
