// What `mycelium help` can print: each page of docs/, and the parts of it that are topics too.

interface Page {
  readonly about: string;
  /** By topic: the anchor of the part's `##` heading, and what it is about. */
  readonly parts?: Readonly<Record<string, readonly [anchor: string, about: string]>>;
}

const PAGES: Readonly<Record<string, Page>> = {
  start: {
    about: "from an empty folder to a running workflow; installing",
    parts: {
      tutorial: ["tutorial", "from an empty folder to a running workflow, with no agent"],
      install: ["installing", "the .vsix, the npm tarball, a new project, shell completion"],
    },
  },
  editor: {
    about: "the sidebar, writing manifests, and the graph",
    parts: {
      writing: ["writing-manifests", "completion, navigation, rename and quick fixes"],
      graph: ["the-graph", "the picture, and its export"],
    },
  },
  contracts: {
    about: "the language of manifests: cells, types, rules and scenarios",
    parts: {
      manifests: ["manifests", "the language: cells, edges, schemas, predicates"],
      "yaml-and-json": ["yaml-and-json-manifests", "quotes, JSON Schema, and which files are read"],
      rules: ["rules", "what must be true of a cell's input, results and calls"],
      scenarios: ["scenarios-and-samples", "runs with their expected results, samples, and $copy"],
      checking: ["checking", "what the checker promises, its use in CI, diff and where"],
    },
  },
  design: {
    about: "from a sentence, an issue or a specification to contracts",
    parts: {
      specifications: [
        "designing-from-a-specification",
        "from your own text to cells; decisions; what is covered",
      ],
    },
  },
  edn: { about: "the same language in EDN, with Malli's schemas; convert" },
  build: {
    about: "workers write the cells; you steer them, and land their work",
    parts: {
      cells: ["cells", "a project's files, scaffolds, resources, briefs and tests"],
      workers: ["workers", "landing, changing a cell, branches, and what is kept"],
      control: ["control", "stop, pause, retry, review, logs, cleaning up, crashes"],
      messages: ["messages", "workers' questions and notes, the inbox, a worker's tools"],
      lessons: ["lessons", "reflections, LESSONS.md and NOPE.md, your own briefs"],
    },
  },
  agents: {
    about: "which agent and model; agents that conduct",
    parts: {
      mcp: ["conducting-with-an-agent", "the MCP server, tasks in the background, AGENTS.md"],
      "test-first": [
        "test-first-mode",
        "an architect, a tester, a coder and a refactorer; metrics",
      ],
      conductors: ["a-tree-of-conductors", "sub-workflows on branches of their own, folding up"],
    },
  },
  trust: {
    about: "what the gate verifies, and what workers are trusted with",
    parts: {
      gate: ["the-gate", "what is verified and what is not; integration tests"],
      evidence: ["evidence", "how much of a cell is vouched for; answering its open points"],
    },
  },
  running: {
    about: "workflows in your application: resources, halts and traces",
    parts: {
      runtime: ["running-workflows", "running workflows, from the command line or an application"],
      library: ["the-library", "installing, typing, bundling and testing in an application"],
      halts: ["halt-and-resume", "halting and resuming a run, and stores"],
      traces: ["traces-blame-and-replay", "OpenTelemetry, the cell to blame, secrets, replay"],
    },
  },
  deploy: {
    about: "prompt cells, schedules, webhooks, HTTP and Temporal",
    parts: {
      prompts: ["prompt-cells-and-agent-cells", "cells that a model or a coding agent answers"],
      flows: ["flows", "schedules, webhooks, serve and the history of runs"],
      http: ["serving-a-workflow-over-http", "a workflow as a Fetch-style handler"],
      temporal: ["running-on-temporal", "the same workflows, past one machine"],
    },
  },
  adopting: {
    about: "your own code, types, packages, hooks and CI",
    parts: {
      "existing-code": [
        "code-that-stays-where-it-lives",
        "cells in your own folders, and a contract for a function that you have",
      ],
      types: ["your-own-types", "contracts from zod, valibot, drizzle and TypeScript types"],
      packages: ["packages-and-tools", "workspaces, TypeScript, Node and your test runner"],
      git: ["hooks-messages-and-branches", "your hooks, commit messages and the names of branches"],
      ci: ["ci-and-teammates", "verify, the CI job, stale cells, formatters and linters"],
      "in-place": [
        "working-in-place",
        "workers in your own checkout, and what the gate cannot know",
      ],
      github: ["pull-requests", "filing, watching and merging them through gh"],
      languages: ["other-languages", "cells in Python, Clojure or anything else"],
    },
  },
  workspace: { about: "a feature in a pnpm workspace with drizzle, Hono and husky" },
  commands: { about: "every command and flag, exit statuses and --json" },
  findings: { about: "each code, with an example" },
  reference: {
    about: "settings, and what stays the same between releases",
    parts: {
      settings: ["settings", "mycelium.json"],
      compatibility: [
        "what-stays-the-same",
        "public names, and stored formats with their versions",
      ],
    },
  },
  performance: { about: "measured speed and memory, and how to measure them" },
  architecture: { about: "the layers of the source, and how to work on it" },
};

export interface Topic {
  readonly topic: string;
  readonly about: string;
  readonly page: string;
  /** Absent where the topic is the whole page. */
  readonly anchor?: string;
}

export const TOPICS: readonly Topic[] = Object.entries(PAGES).flatMap(
  ([page, { about, parts = {} }]) => [
    { topic: page, about, page },
    ...Object.entries(parts).map(([topic, [anchor, about]]) => ({ topic, about, page, anchor })),
  ],
);
