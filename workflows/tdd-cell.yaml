id: tdd-cell
doc: >-
  Builds one cell test-first, a behaviour at a time, and then takes it through the ordinary
  gate and merge queue. Every step notes in the journal what comes next, so that `start` can
  carry on after a crash.

schemas:
  Commit: Pattern<"^[0-9a-f]{40,64}$">
  Attempt: int & Min<1>

  Failure:
    check: string
    summary: string
    detail?: string
    input?: string
    output?: string

  Commits:
    base: Commit
    start: Commit

  Refusal:
    failure: Failure

  Ending:
    result: '"stopped" | "blocked"'
    message: string

input-schema:
  attempts: Attempt
  failure?: Failure

cells:
  start:
    id: tdd/prepare
    doc:
      Brings the cell's branch and worktree up to the collecting branch, and finds its place in the
      cycle.
    requires: [git, cycle, journal, mail]
    schema:
      input: {}
      output: Commits
    transitions:
      - plan
      - red
      - green
      - blue
      - rethink
      - decide
      - mend-code
      - mend-test
      - gate

  architect:
    id: tdd/plan
    doc: "PLAN: lists the cell's behaviours with their example data, and writes no code."
    requires: [turn, cycle, mail]
    schema:
      input:
        base: Commit
        failure?: Failure
      output:
        per-transition:
          planned: {}
          proposed: {}
          reverted: Refusal
          stopped: Ending

  next:
    id: tdd/next
    doc: Takes up the next behaviour, if one is left.
    requires: [cycle]
    schema:
      input: {}
      output:
        per-transition:
          more: {}
          built:
            attempt: Attempt

  tester:
    id: tdd/red
    doc: >-
      RED: adds a test that fails on an assertion or in the cell. One that passes at once, and
      fails on the stub, shows that the behaviour is there already.
    requires: [turn, cycle, mail]
    schema:
      input:
        base: Commit
      output:
        per-transition:
          red: {}
          covered: {}
          reverted: Refusal
          stopped: Ending

  coder:
    id: tdd/green
    doc: "GREEN: makes every test pass, and cannot touch one."
    requires: [turn, cycle, mail]
    schema:
      input:
        base: Commit
      output:
        per-transition:
          green: {}
          reverted: Refusal
          stopped: Ending

  refactorer:
    id: tdd/blue
    doc: "BLUE: tidies the code. Where that is reverted, the coder's code stands and the work goes on."
    requires: [turn, cycle, mail]
    schema:
      input:
        base: Commit
      output:
        per-transition:
          blue: {}
          reverted: Refusal
          stopped: Ending

  retry:
    id: tdd/retry
    doc: Gives a reverted turn to a fresh worker of the same role, until there are too many in a row.
    requires: [cycle, mail]
    schema:
      input:
        attempts: Attempt
        failure: Failure
      output: {}
    transitions:
      - plan
      - red
      - green
      - rethink
      - mend-code
      - mend-test
      - exhausted

  rethink:
    id: tdd/rethink
    doc: At an impasse, the architect splits the behaviour or proposes a change of contract.
    requires: [turn, cycle, mail]
    schema:
      input:
        base: Commit
      output:
        per-transition:
          planned: {}
          proposed: {}
          reverted: Refusal
          stopped: Ending

  decide:
    id: tdd/decide
    doc: A change of contract is for a person. No process has to wait for the answer.
    requires: [cycle, mail]
    schema:
      input: {}
      output:
        per-transition:
          waiting:
            result: '"impasse"'
            message: string
          declined: {}
  gate: build/gate
  cross-check: build/cross-check
  review: build/review
  merge: build/merge

  triage:
    id: tdd/triage
    doc: >-
      Turns a refusal of the finished cell into work. Wrong behaviour gets a test first, and
      anything else goes to the owner of the file.
    requires: [cycle, mail, journal]
    schema:
      input:
        attempt: Attempt
        attempts: Attempt
        failure: Failure
      output: {}
    transitions: [again, exhausted]

  mend:
    id: tdd/mend
    doc: The coder or the tester mends what the gate refused, and every test still passes.
    requires: [turn, cycle, mail]
    schema:
      input:
        base: Commit
      output:
        per-transition:
          mended: {}
          reverted: Refusal
          stopped: Ending

  impasse:
    id: tdd/impasse
    doc: Says where the work is stuck, what was tried, and where it is kept.
    requires: [git, cycle, journal]
    schema:
      input:
        failure: Failure
      output:
        result: '"impasse"'
        message: string

edges:
  start:
    plan: architect
    red: tester
    green: coder
    blue: refactorer
    rethink: rethink
    decide: decide
    mend-code: mend
    mend-test: mend
    gate: next

  architect:
    planned: next
    proposed: decide
    reverted: retry
    stopped: end
  next: { more: tester, built: gate }

  tester:
    red: coder
    covered: next
    reverted: retry
    stopped: end
  coder: { green: refactorer, reverted: retry, stopped: end }
  refactorer: { blue: next, reverted: next, stopped: end }

  retry:
    plan: architect
    red: tester
    green: coder
    rethink: rethink
    mend-code: mend
    mend-test: mend
    exhausted: impasse

  rethink:
    planned: next
    proposed: decide
    reverted: retry
    stopped: end
  decide: { waiting: end, declined: start }
  gate: { passed: cross-check, request: end, refused: triage }
  cross-check: { over: review, differs: architect, stopped: end }
  review: { approved: merge, held: end }
  merge: { merged: end, refused: triage }
  triage: { again: start, exhausted: impasse }
  mend: { mended: next, reverted: retry, stopped: end }
  impasse: end

schema:
  output:
    result: '"merged" | "held" | "impasse" | "stopped" | "blocked"'
    message: string
