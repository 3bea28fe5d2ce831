// `npm start`: serves the site from a SQLite file. PORT and DATABASE say where.
import { serve } from "@hono/node-server";
import { compile, readManifests } from "mycelium";
import parseRequest from "./cells/auth/parse-request.js";
import validateSession from "./cells/auth/validate-session.js";
import renderHome from "./cells/ui/render-home.js";
import fetchProfile from "./cells/user/fetch-profile.js";
import { sampleRows } from "./database.js";
import { resources } from "./resources.js";
import { siteOf } from "./site.js";
import { openSqlite, type SqliteDatabase } from "./sqlite.js";

const { PORT = "3000", DATABASE = "onboarding.db" } = process.env;

const onboarding = compile("user-onboarding", {
  manifests: readManifests(new URL("..", import.meta.url)),
  cells: {
    "auth/parse-request": parseRequest,
    "auth/validate-session": validateSession,
    "user/fetch-profile": fetchProfile,
    "ui/render-home": renderHome,
  },
  resources: {
    ...resources,
    db: {
      open: () => openSqlite(DATABASE, sampleRows(new Date())),
      close: (db: SqliteDatabase) => db.close(),
    },
  },
});

const server = serve(
  { fetch: siteOf(onboarding), hostname: "127.0.0.1", port: Number(PORT) },
  ({ port }) => console.log(`Open http://127.0.0.1:${port}/`),
);

for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => server.close(() => void onboarding.close()));
}
