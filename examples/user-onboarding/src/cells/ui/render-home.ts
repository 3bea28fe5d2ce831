import { escapeHtml, page } from "../../lib/html.js";
import type { Handler } from "./render-home.contract.js";

const renderHome: Handler = (_resources, { profile }) => {
  const greeting = profile.onboarded ? "Welcome back" : "Welcome";
  const heading = `<h1>${greeting}, ${escapeHtml(profile.name)}</h1>`;
  return { html: page("Home", `${heading}<p>Signed in as ${escapeHtml(profile.email)}</p>`) };
};

export default renderHome;
