id: build-cell
doc: Takes one cell from its brief to the collecting branch, or to an impasse.

schemas:
  Commit: Pattern<"^[0-9a-f]{40,64}$">
  Attempt: int & Min<1>

  Failure:
    check: string
    summary: string
    detail?: string
    input?: string
    output?: string

input-schema:
  attempt: Attempt
  attempts: Attempt
  awaits-gate: boolean
  failure?: Failure

cells:
  start:
    id: build/prepare
    doc: >-
      Brings the cell's branch and worktree up to the collecting branch, keeping earlier work.
      Work that was finished but never judged goes straight to the gate.
    requires: [git, journal]
    schema:
      input:
        attempt: Attempt
        awaits-gate: boolean
      output:
        base: Commit
        start: Commit
    transitions: [ready, finished]

  agent:
    id: build/agent
    doc: Gives a fresh worker the brief, with the last failure if there is one, and waits for it.
    requires: [agent]
    schema:
      input:
        attempt: Attempt
        failure?: Failure
      output:
        per-transition:
          finished: { remark: string }
          stopped:
            result: '"stopped"'
            message: string

  gate:
    id: build/gate
    doc: >-
      Commits what the worker left, and judges it whatever the worker said.
      A request for a package is for a person to answer, and uses up no attempt.
    requires: [git, gate, journal]
    schema:
      input:
        attempt: Attempt
        base: Commit
        start: Commit
        remark?: string
      output:
        per-transition:
          passed:
            commit: Commit
          request:
            result: '"blocked"'
            message: string
          refused:
            failure: Failure

  cross-check:
    id: build/cross-check
    doc: >-
      Has a second worker write the cell, where that is wanted, and compares the two. At a first
      difference each gets one more turn. A second one is a question for the user.
    requires: [cross-check]
    schema:
      input:
        commit: Commit
      output:
        per-transition:
          over: {}
          differs:
            failure: Failure
          stopped:
            result: '"stopped"'
            message: string

  review:
    id: build/review
    doc: >-
      In review mode, or where a change has dropped an old test, holds verified work until the user
      approves it. No process has to wait.
    requires: [review]
    schema:
      input: {}
      output:
        per-transition:
          approved: {}
          held:
            result: '"held"'
            message: string

  merge:
    id: build/merge
    doc: Waits its turn in the merge queue, and moves the collecting branch.
    requires: [git, journal]
    schema:
      input:
        attempt: Attempt
        base: Commit
        commit: Commit
      output:
        per-transition:
          merged:
            result: '"merged"'
            message: string
          refused:
            failure: Failure

  retry:
    id: build/retry
    doc: Records the refusal, and counts the attempt.
    requires: [journal]
    schema:
      input:
        attempt: Attempt
        attempts: Attempt
        failure: Failure
      output:
        per-transition:
          again:
            attempt: Attempt
            awaits-gate: "false"
          exhausted: {}

  impasse:
    id: build/impasse
    doc: Says why the cell could not be built, what was tried, and where its work is kept.
    requires: [git, journal]
    schema:
      input:
        attempts: Attempt
        failure: Failure
      output:
        result: '"impasse"'
        message: string

edges:
  start: { ready: agent, finished: gate }
  agent: { finished: gate, stopped: end }
  gate: { passed: cross-check, request: end, refused: retry }
  cross-check: { over: review, differs: agent, stopped: end }
  review: { approved: merge, held: end }
  merge: { merged: end, refused: retry }
  retry: { again: start, exhausted: impasse }
  impasse: end

schema:
  output:
    result: '"merged" | "held" | "impasse" | "stopped" | "blocked"'
    message: string
