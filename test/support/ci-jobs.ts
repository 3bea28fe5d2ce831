// Repositories of each package manager, with the commands that their CI job must run.
import { project } from "./project.js";

const APP = '{ "dependencies": { "mycelium": "file:vendor/mycelium.tgz" } }';

export const JOB_LAYOUTS = [
  {
    name: "npm",
    files: { "package.json": APP, "package-lock.json": "{}", ".nvmrc": "22\n" },
    job: ".github/workflows/mycelium.yml",
    runs: [".: npm ci", ".: npx --offline --no -- mycelium verify"],
  },
  {
    name: "a package of a pnpm workspace",
    folder: "apps/shop",
    files: {
      "package.json": '{ "packageManager": "pnpm@10.4.1+sha512.abc" }',
      "pnpm-lock.yaml": "",
      "apps/shop/package.json": APP,
    },
    job: ".github/workflows/mycelium-apps-shop.yml",
    runs: [
      ".: npm install --global pnpm@10.4.1",
      ".: pnpm install --frozen-lockfile",
      "apps/shop: pnpm exec mycelium verify",
    ],
  },
  {
    name: "Yarn in a folder of its own",
    folder: "api",
    files: {
      "api/package.json": APP.replace("{", '{ "packageManager": "yarn@4.9.0",'),
      "api/yarn.lock": "",
    },
    job: ".github/workflows/mycelium-api.yml",
    runs: [
      ".: npm install --global --force corepack",
      "api: yarn install --immutable",
      "api: yarn run mycelium verify",
    ],
  },
];

export function projectWith({ files, folder = "." }) {
  const where = project(files);
  return { where, inside: { root: where.path(folder), env: where.env } };
}
