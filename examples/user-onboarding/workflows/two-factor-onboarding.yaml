# Four of these cells are built already, for user-onboarding. The fifth is yours to launch.
id: two-factor-onboarding
doc: Takes a signed-in user's request to their home page, once their second factor is checked.

schemas:
  Request: { path: string, headers: "Record<string, string>" }

schema:
  input: { request: Request }
  output: { html: string }

cells:
  start: auth/parse-request
  validate-session: auth/validate-session

  check-second-factor:
    id: auth/check-second-factor
    doc: Lets a user pass who sent the current code of their second factor, or who has none.
    context: [SPEC.md#second-factor]
    uses: [src/lib/headers.ts]
    requires: [db, clock]
    schema:
      input: { user-id: string, request: Request }
      output:
        per-transition:
          passed: { second-factor: '"verified" | "not-enrolled"' }
          refused: { reason: '"no-code" | "wrong-code" | "expired-code"' }
    examples:
      - input: { user-id: ada, request: { path: /home, headers: { X-Second-Factor: 481 516 } } }
        transition: passed
        output: { second-factor: verified }
      - input: { user-id: lin, request: { path: /home, headers: {} } }
        transition: passed
        output: { second-factor: not-enrolled }
      - input: { user-id: ada, request: { path: /home, headers: {} } }
        transition: refused
        output: { reason: no-code }
      - input: { user-id: ada, request: { path: /home, headers: { x-second-factor: "000000" } } }
        transition: refused
        output: { reason: wrong-code }
      - input: { user-id: ada, request: { path: /home, headers: { x-second-factor: "481516" } } }
        fixture: expired-code
        transition: refused
        output: { reason: expired-code }

  fetch-profile: user/fetch-profile
  render-home: ui/render-home

edges:
  start: { parsed: validate-session, anonymous: error }
  validate-session: { valid: check-second-factor, invalid: error }
  check-second-factor: { passed: fetch-profile, refused: error }
  fetch-profile: { found: render-home, not-found: error }
  render-home: end
