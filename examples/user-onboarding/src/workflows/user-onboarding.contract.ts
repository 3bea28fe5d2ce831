// Generated from the manifest by `mycelium scaffold`. Change the manifest, not this file.

import type { Resources } from "../resources.js";

export type Input = {
  request: Request;
};

export type Output = {
  html: string;
};

export type ResumeInput = Record<string, unknown>;

export type Request = {
  path: string;
  headers: { [key: string]: string };
};

/** The type argument of `compile`. */
export interface Workflow {
  id: "user-onboarding";
  input: Input;
  output: Output;
  resume: ResumeInput;
  resources: {
    db: Resources["db"];
    clock: Resources["clock"];
  };
}
