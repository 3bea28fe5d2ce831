import { oneCell, TO_END, type Explanation } from "./explanation.js";

function prompting(input: string, rest: string): string {
  return oneCell(`:schema {:input ${input}}\n                 ${rest}`, TO_END);
}

function triggered(trigger: string): string {
  return oneCell(":schema {:input {:total :int}}", TO_END, `:triggers {${trigger}}`);
}

export const FLOWS = {
  "unknown-variable": {
    meaning: "A prompt has a `{{variable}}` that its cell's input does not declare.",
    remedy:
      "Correct its spelling, or add the key to the cell's input. For the braces themselves, write `{{{{`.",
    example: prompting("{:total :int}", ':prompt "Is {{totl}} a lot?"'),
  },
  "unproven-variable": {
    meaning: "A prompt's variable may have no value, and the cell then fails.",
    remedy:
      "It leads through an optional key, a value that may be null, a list that may be too short, or a map of which nothing is said. Declare it as always there, if need be as a value that may be null, or name what holds it.",
    example: prompting("{:lines [:vector :string]}", ':prompt "Describe {{lines.0}}."'),
  },
  "data-in-command": {
    meaning: "An agent's `:verify` command has a `{{variable}}`, and a command is never filled in.",
    remedy:
      "A run's data must not reach a shell as code. Let the command read the JSON files that `MYCELIUM_INPUT_FILE` and `MYCELIUM_OUTPUT_FILE` name.",
    example: prompting(
      "{:file :string}",
      ':prompt "Mend {{file}}." :agent {:verify "node --test {{file}}"}',
    ),
  },
  "bad-schedule": {
    meaning:
      "A trigger's cron pattern cannot be read or is never due, or its time zone is unknown.",
    remedy:
      "Give minute, hour, day, month and weekday, with seconds in front if need be, or a name such as `@daily`. A time zone is an IANA name.",
    example: triggered(':nightly {:type :schedule :cron "0 25 * * *" :input {:total 0}}'),
  },
  "bad-trigger": {
    meaning: "A trigger can start a run with input that the workflow refuses.",
    remedy:
      "Correct the trigger's `:input` or, for a webhook, its `:schema`. A schedule must give every key that the workflow requires.",
    example: triggered(':nightly {:type :schedule :cron "@daily" :input {:total "all"}}'),
  },
  "unproven-trigger": {
    meaning: "A webhook's schema says too little to prove that the workflow takes its body.",
    remedy:
      "Declare what the webhook really takes. With no `:schema`, its body is held to the workflow's input.",
    example: triggered(':paid {:type :webhook :secret-env "HOOK_SECRET" :schema {:total :any}}'),
  },
} satisfies Record<string, Explanation>;
