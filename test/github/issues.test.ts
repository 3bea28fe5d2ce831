import assert from "node:assert/strict";
import { readIssue } from "../../src/github/issues.js";
import { mockGitHub, refuse } from "../support/mock-github.js";
import { cleanEnvironment, project } from "../support/project.js";

describe("GitHub, through the real gh", () => {
  let where, hub;
  const read = (number, env = {}, report = undefined) => {
    const { signal } = new AbortController();
    return readIssue(number, { cwd: where.root, env: { ...where.env, ...env }, signal, report });
  };
  /** Answers the next request for the issue itself in the mock's place. */
  const answerOnce = (reply) => {
    hub.intercept = ({ path }) => {
      if (path !== "issues/3") return undefined;
      hub.intercept = undefined;
      return reply;
    };
  };

  before(async () => {
    where = project();
    hub = await mockGitHub(where);
    hub.issues[3] = { title: "Round totals", comments: [] };
  });

  it("reads an issue with every page of its comments, whatever the terminal's settings", async () => {
    const body = 'Quotes "é" ${x}\r\n\r\nHTTP/1.1 500\u2028</script>';
    const comments = ["a", "b", "c", "d", "e"].map((text) => ({ author: "commenter", body: text }));
    hub.issues[7] = { title: "Add a second factor", body, comments };
    assert.deepEqual(await read(7, { CLICOLOR_FORCE: "1", GH_FORCE_TTY: "80", GH_DEBUG: "api" }), {
      number: 7,
      url: "http://github.localhost/acme/shop/issues/7",
      isOpen: true,
      title: "Add a second factor",
      author: "reporter",
      body,
      comments,
    });
  });

  it("says what is missing: the issue, gh, the sign-in or the repository", async () => {
    hub.issues[8] = { title: "A pull request", pull_request: {} };
    await assert.rejects(read(9), /acme\/shop has no issue 9/);
    await assert.rejects(read(8), /8 is a pull request/);
    await assert.rejects(read(3, { PATH: cleanEnvironment().PATH }), /Install GitHub CLI/);
    await assert.rejects(read(3, { GH_TOKEN: "ghp_wrong" }), /refused the sign-in.*gh auth login/);
    const { root: cwd } = project();
    const elsewhere = { cwd, env: where.env, signal: new AbortController().signal };
    await assert.rejects(readIssue(3, elsewhere), /cannot open this repository.*no git remotes/);
    const named = { ...elsewhere, env: { ...where.env, GH_REPO: "acme/shop" } };
    assert.equal((await readIssue(3, named)).title, "Round totals");
  });

  it("waits out a short rate limit, and names the end of a long one", async () => {
    const lines = [];
    answerOnce(refuse(403, "You have exceeded a secondary rate limit.", { "retry-after": "0" }));
    assert.equal((await read(3, {}, (line) => lines.push(line))).body, "");
    assert.match(lines.join("\n"), /rate limit is reached, so this waits/);

    const reset = String(Math.round(Date.now() / 1000) + 3000);
    const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset };
    answerOnce(refuse(403, "API rate limit exceeded", spent));
    await assert.rejects(read(3), /rate limit is reached: try again after \d/);

    answerOnce(refuse(403, "Resource not accessible", { "x-ratelimit-remaining": "4000" }));
    await assert.rejects(read(3), /answered 403 for issues\/3: Resource not accessible/);
  });
});
