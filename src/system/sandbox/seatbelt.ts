// macOS's sandbox: the arguments of `sandbox-exec`. In a profile, the last rule that matches holds.
import type { Access, Confinement } from "./rules.js";

/** Through these, a program could read the keychain or the clipboard, or start one outside. */
const SERVICES = [
  "com.apple.SecurityServer",
  "com.apple.securityd.xpc",
  "com.apple.pasteboard.1",
  "com.apple.coreservices.launchservicesd",
  "com.apple.coreservices.appleevents",
];

/** A hidden file's name and size stay known, since Node looks at each folder on a module's path. */
const FILE_RULES: Record<Access, readonly string[]> = {
  hidden: ["deny file-read-data", "deny file-write*"],
  read: ["allow file-read-data", "deny file-write*"],
  write: ["allow file-read-data", "allow file-write*"],
};

/** Paths are passed as parameters, so that none is ever read as a part of the profile. */
export function seatbeltArguments({ rules, hasNetwork }: Confinement): string[] {
  const below = (index: number): string => `(subpath (param "PATH${index}"))`;
  const profile = [
    "(version 1)",
    "(allow default)",
    "(deny appleevent-send lsopen job-creation)",
    `(deny mach-lookup ${SERVICES.map((name) => `(global-name "${name}")`).join(" ")})`,
    "(deny signal process-info*)",
    "(allow signal process-info* (target same-sandbox))",
    "(deny file-write*)",
    '(allow file-write* (subpath "/dev"))',
    ...rules.flatMap(({ access }, index) =>
      FILE_RULES[access].map((rule) => `(${rule} ${below(index)})`),
    ),
    "(deny network-outbound)",
    `(allow network-outbound (remote ip "${hasNetwork ? "*" : "localhost"}:*"))`,
    ...(hasNetwork ? ['(allow network-outbound (literal "/private/var/run/mDNSResponder"))'] : []),
    ...rules.flatMap(({ hasSockets }, index) =>
      hasSockets ? `(allow network-outbound (remote unix-socket ${below(index)}))` : [],
    ),
  ];
  const parameters = rules.flatMap(({ path }, index) => ["-D", `PATH${index}=${path}`]);
  return ["-p", profile.join("\n"), ...parameters, "--"];
}
