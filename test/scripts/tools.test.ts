import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { findBrowser, findCodeServer, findEditor } from "../../scripts/tools.js";
import { pathWith, scratchFolder, writeFiles } from "../support/project.js";

describe("finding the editor and the browser", () => {
  const real = { env: process.env, fetch: globalThis.fetch, log: console.log };
  const basics = pathWith("tar", "gzip", "mkdir", "touch");
  let root;

  /** A machine that has just these programs, a screen, and no network. */
  function machineWith(programs, env = {}) {
    root = scratchFolder("a machine");
    for (const [path, script] of Object.entries(programs)) {
      writeFiles(root, { [path]: `#!/bin/sh\n${script}` });
      chmodSync(join(root, path), 0o755);
    }
    const PATH = [join(root, "bin"), basics].join(delimiter);
    process.env = { PATH, DISPLAY: ":0", XDG_CACHE_HOME: join(root, "cache"), ...env };
    globalThis.fetch = async () => new Response("", { status: 503 });
    console.log = () => undefined;
  }

  afterEach(() => {
    process.env = real.env;
    globalThis.fetch = real.fetch;
    console.log = real.log;
  });

  it("takes `code` first, and finds the application behind it", async () => {
    machineWith({ "bin/code": "", code: "", "bin/code-server": "" });
    const expected = { command: join(root, "bin/code"), application: join(root, "code") };
    assert.deepEqual(await findEditor(), { kind: "desktop", ...expected });
  });

  it("takes code-server when told to", async () => {
    machineWith({ "bin/code": "", "bin/code-server": "" }, { MYCELIUM_EDITOR: "code-server" });
    assert.equal((await findEditor()).command, join(root, "bin/code-server"));
  });

  it("has conda install code-server in the cache folder, once", async () => {
    const install = `
      while [ "$1" != --prefix ]; do shift; done
      mkdir -p "$2/bin" "$2/share/code-server/out/node"
      touch "$2/bin/node" "$2/share/code-server/out/node/entry.js"`;
    machineWith({ "bin/conda": install });
    const editor = await findEditor();
    assert.equal(editor.command, join(root, "cache/mycelium/code-server/bin/node"));
    writeFiles(root, { "bin/conda": "#!/bin/sh\nexit 1" });
    assert.deepEqual(await findEditor(), editor);
  });

  it("unpacks code-server's own release where there is no conda", async () => {
    machineWith({});
    globalThis.fetch = async (url) => {
      const name = /([^/]+)\.tar\.gz$/.exec(url)[1];
      writeFiles(join(root, name), { "lib/node": "", "out/node/entry.js": "" });
      return new Response(execFileSync("tar", ["-cz", name], { cwd: root }));
    };
    assert.equal(
      (await findCodeServer()).command,
      join(root, "cache/mycelium/code-server/lib/node"),
    );
  });

  it("says what to install when nothing works, and leaves nothing half made", async () => {
    machineWith({ "bin/conda": `mkdir -p "$XDG_CACHE_HOME/mycelium/code-server"; exit 1` });
    await assert.rejects(findCodeServer(), /HTTP 503.*Put "code-server" or "micromamba" on/s);
    assert.deepEqual(readdirSync(join(root, "cache/mycelium")), []);
  });

  it("takes a browser from the PATH, and refuses a chosen one that is missing", async () => {
    machineWith({ "bin/google-chrome": "" });
    assert.equal(await findBrowser(), join(root, "bin/google-chrome"));
    process.env.MYCELIUM_BROWSER = "no-such-browser";
    await assert.rejects(findBrowser(), /MYCELIUM_BROWSER is "no-such-browser"/);
  });
});
