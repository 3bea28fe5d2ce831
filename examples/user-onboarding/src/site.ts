import { type CompiledWorkflow, fetchHandler, type RequestData } from "mycelium";
import { escapeHtml, page } from "./lib/html.js";

const COOKIE = "session";

const REFUSALS: Record<string, string> = {
  "no-token": "You are not signed in.",
  "unknown-session": "There is no such session.",
  "expired-session": "Your session is over.",
  "unknown-user": "Your account is gone.",
};

/** It stands in for a real sign-in: a visitor picks one of the sample sessions. */
const SIGN_IN_FORM = `<form method="post" action="/sign-in">
  <button name="token" value="ada-laptop">Sign in as Ada</button>
  <button name="token" value="lin-laptop">Sign in as Lin</button>
  <button name="token" value="ada-old-phone">Use a session that is over</button>
</form>`;

/** The site as a Fetch-style handler. The workflow answers for /home. */
export function siteOf(onboarding: CompiledWorkflow): (request: Request) => Promise<Response> {
  const home = fetchHandler(onboarding, {
    input: (request) => ({ request: withCookieAsBearer(request) }),
    // The rest is left to the default: a run that completes is answered with its `html`.
    respond(result) {
      if (result.status !== "failed" || result.error.kind !== "error-edge") return undefined;
      const why = REFUSALS[String(result.data.reason)] ?? "You cannot see this page.";
      return signInPage(why, { status: 401, headers: { "www-authenticate": "Bearer" } });
    },
  });
  return async (request) => {
    const method = request.method === "HEAD" ? "GET" : request.method;
    switch (`${method} ${new URL(request.url).pathname}`) {
      case "GET /":
        return signInPage("Who are you?");
      case "POST /sign-in":
        return signIn(new URLSearchParams(await request.text()).get("token") ?? "");
      case "GET /home":
        return home(request);
      default:
        return html(page("Not found", "<h1>Not found</h1>"), { status: 404 });
    }
  };
}

/** A browser holds its token in a cookie, and the cells look for it in a header. */
function withCookieAsBearer(request: RequestData): RequestData {
  const token = new RegExp(`(?:^|; )${COOKIE}=([^;]+)`).exec(request.headers.cookie ?? "")?.[1];
  if (token === undefined) return request;
  return { ...request, headers: { authorization: `Bearer ${token}`, ...request.headers } };
}

function signIn(token: string): Response {
  const cookie = `${COOKIE}=${encodeURIComponent(token)}; Path=/; HttpOnly; SameSite=Lax`;
  return new Response(null, { status: 303, headers: { location: "/home", "set-cookie": cookie } });
}

function signInPage(notice: string, init?: ResponseInit): Response {
  return html(page("Sign in", `<h1>Sign in</h1><p>${escapeHtml(notice)}</p>${SIGN_IN_FORM}`), init);
}

function html(text: string, init?: ResponseInit): Response {
  const response = new Response(text, init);
  response.headers.set("content-type", "text/html; charset=utf-8");
  return response;
}
