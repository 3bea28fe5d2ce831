id: user-onboarding
doc: Takes a signed-in user's request to their home page.

schemas:
  Request: { path: string, headers: "Record<string, string>" }
  Profile: { name: string, email: string, onboarded: boolean }

schema:
  input: { request: Request }
  output: { html: string }

cells:
  start:
    id: auth/parse-request
    doc: Takes the session's token out of the request's authorization header.
    context: [SPEC.md#sessions]
    uses: [src/lib/headers.ts]
    schema:
      input: { request: Request }
      output:
        per-transition:
          parsed: { token: string & MinLength<1> }
          anonymous: { reason: '"no-token"' }
    examples:
      - input: { request: { path: /home, headers: { Authorization: Bearer ada-laptop } } }
        transition: parsed
        output: { token: ada-laptop }
      - input: { request: { path: /home, headers: {} } }
        transition: anonymous
        output: { reason: no-token }

  validate-session:
    id: auth/validate-session
    doc: Finds whose session the token names, unless that session is unknown or over.
    context: [SPEC.md#sessions]
    requires: [db, clock]
    schema:
      input: { token: string & MinLength<1> }
      output:
        per-transition:
          valid: { user-id: string }
          invalid: { reason: '"unknown-session" | "expired-session"' }
    examples:
      - { input: { token: ada-laptop }, transition: valid, output: { user-id: ada } }
      - input: { token: ada-old-phone }
        transition: invalid
        output: { reason: expired-session }
      - input: { token: ada-laptop }
        fixture: empty
        transition: invalid
        output: { reason: unknown-session }

  fetch-profile:
    id: user/fetch-profile
    doc: Reads the user's name, their address and whether they have finished onboarding.
    requires: [db]
    schema:
      input: { user-id: string }
      output:
        per-transition:
          found: { profile: Profile }
          not-found: { reason: '"unknown-user"' }
    examples:
      - input: { user-id: ada }
        transition: found
        output: { profile: { name: Ada, email: ada@example.com, onboarded: true } }
      - { input: { user-id: nobody }, transition: not-found, output: { reason: unknown-user } }

  render-home:
    id: ui/render-home
    doc: Writes the user's home page.
    context: [SPEC.md#home-page]
    uses: [src/lib/html.ts]
    schema:
      input: { profile: Profile }
      output: { html: string }

edges:
  start: { parsed: validate-session, anonymous: error }
  validate-session: { valid: fetch-profile, invalid: error }
  fetch-profile: { found: render-home, not-found: error }
  render-home: end
