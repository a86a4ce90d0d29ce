openapi: 3.0.3
info:
  title: Aesel
  version: 0.1.0
  description: >-
    Every route of `aesel serve`. api.md has the error codes and a worked example. An operation marked
    `x-issuer: embedded` does not exist when the server runs with `--issuer`. Amounts are whole
    braincells. Answers may gain fields.
security: [bearer: []]
tags:
  - name: Server
  - name: Sign-in
  - name: Account
  - name: Inference
  - name: Billing
  - name: Pieces
  - name: Live
  - name: Transcripts
  - name: Pages

paths:
  /api/config:
    get:
      tags: [Server]
      operationId: getConfig
      summary: How to sign in, and which models are on offer
      security: []
      responses:
        "200":
          description: The server's settings
          content:
            application/json:
              schema:
                type: object
                required: [auth, features, scripted, defaultModel, models]
                properties:
                  auth:
                    type: object
                    required: [domain, issuer, clientId, audience, embedded]
                    properties:
                      domain: {type: string, description: The origin that has /authorize and /oauth/token}
                      issuer: {type: string, description: The iss of ID tokens}
                      clientId: {type: string}
                      audience: {type: string}
                      embedded: {type: boolean, description: People sign in with one-time links}
                  features: {type: array, items: {type: string}}
                  scripted: {type: boolean, description: Replies come from the example model}
                  defaultModel: {type: string}
                  models: {type: array, items: {$ref: "#/components/schemas/Model"}}
        default: {$ref: "#/components/responses/Error"}
  /api/health:
    get:
      tags: [Server]
      operationId: getHealth
      summary: Whether the database answers
      security: []
      responses:
        "200":
          description: It does
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {type: string, enum: [ok]}}}
        default: {$ref: "#/components/responses/Error"}

  /.well-known/openid-configuration:
    get:
      tags: [Sign-in]
      operationId: discover
      summary: OpenID Connect discovery
      x-issuer: embedded
      security: []
      responses:
        "200":
          description: The provider's metadata
          content:
            application/json:
              schema: {type: object, required: [issuer, authorization_endpoint, token_endpoint, jwks_uri]}
        default: {$ref: "#/components/responses/Error"}
  /.well-known/jwks.json:
    get:
      tags: [Sign-in]
      operationId: getKeys
      summary: The public key that checks tokens
      x-issuer: embedded
      security: []
      responses:
        "200":
          description: A JSON Web Key Set
          content:
            application/json:
              schema: {type: object, required: [keys], properties: {keys: {type: array, items: {type: object}}}}
        default: {$ref: "#/components/responses/Error"}
  /link:
    get:
      tags: [Sign-in]
      operationId: openLink
      summary: Spend a one-time link from `aesel admin link`
      x-issuer: embedded
      security: []
      parameters:
        - {name: token, in: query, required: true, schema: {type: string}}
      responses:
        "303": {description: "To `/?signin=new` with a cookie that /authorize accepts, or to `/?signin=spent`"}
        default: {$ref: "#/components/responses/Error"}
  /authorize:
    parameters:
      - {name: client_id, in: query, required: true, schema: {type: string}}
      - {name: redirect_uri, in: query, required: true, schema: {type: string}}
      - {name: response_type, in: query, required: true, schema: {type: string, enum: [code]}}
      - {name: code_challenge, in: query, required: true, schema: {type: string}}
      - {name: code_challenge_method, in: query, required: true, schema: {type: string, enum: [S256]}}
      - {name: scope, in: query, description: offline_access asks for a refresh token, schema: {type: string}}
      - {name: state, in: query, schema: {type: string}}
      - {name: nonce, in: query, schema: {type: string}}
      - {name: prompt, in: query, schema: {type: string}}
    get:
      tags: [Sign-in]
      operationId: authorize
      summary: Begin the authorization code flow
      security: []
      responses:
        "302": {description: "To redirect_uri with `code` or `error`, or on to the outside issuer"}
        "400": {$ref: "#/components/responses/Page"}
        "401": {$ref: "#/components/responses/Page"}
        default: {$ref: "#/components/responses/Error"}
    post:
      tags: [Sign-in]
      operationId: authorizeWithLink
      summary: The same, with a pasted one-time link
      x-issuer: embedded
      security: []
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema: {type: object, required: [link], properties: {link: {type: string}}}
      responses:
        "302": {description: To redirect_uri with `code` or `error`}
        "400": {$ref: "#/components/responses/Page"}
        "401": {$ref: "#/components/responses/Page"}
        default: {$ref: "#/components/responses/Error"}
  /oauth/token:
    post:
      tags: [Sign-in]
      operationId: getTokens
      summary: Trade a code or a refresh token for tokens
      security: []
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded: &tokenRequest
            schema:
              type: object
              required: [grant_type, client_id]
              properties:
                grant_type: {type: string, enum: [authorization_code, refresh_token]}
                client_id: {type: string}
                code: {type: string}
                code_verifier: {type: string}
                redirect_uri: {type: string}
                refresh_token: {type: string}
          application/json: *tokenRequest
      responses:
        "200":
          description: Tokens. An outside issuer's answer is passed on as it is.
          content:
            application/json:
              schema:
                type: object
                required: [access_token, token_type]
                properties:
                  access_token: {type: string}
                  token_type: {type: string}
                  expires_in: {type: integer}
                  id_token: {type: string}
                  refresh_token: {type: string}
                  scope: {type: string}
        default: {$ref: "#/components/responses/OAuthError"}
  /oauth/revoke:
    post:
      tags: [Sign-in]
      operationId: revokeToken
      summary: End the sign-in that a token came from
      security: []
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded: &revokeRequest
            schema: {type: object, required: [token], properties: {token: {type: string}, client_id: {type: string}}}
          application/json: *revokeRequest
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/OAuthError"}
  /userinfo:
    get:
      tags: [Sign-in]
      operationId: getUserinfo
      summary: The bearer's OpenID claims
      responses:
        "200":
          description: The claims
          content:
            application/json:
              schema:
                type: object
                required: [sub, email_verified]
                properties:
                  sub: {type: string}
                  email: {type: string}
                  email_verified: {type: boolean}
                  name: {type: string}
                  nickname: {type: string}
        default: {$ref: "#/components/responses/OAuthError"}
  /v2/logout:
    get:
      tags: [Sign-in]
      operationId: signOut
      summary: Sign this browser out
      security: []
      parameters:
        - {name: returnTo, in: query, description: A registered redirect address, schema: {type: string}}
      responses:
        "302": {description: "To returnTo, the studio or the outside issuer"}
        default: {$ref: "#/components/responses/Error"}

  /api/account:
    get:
      tags: [Account]
      operationId: getAccount
      summary: Who the bearer is
      responses:
        "200":
          description: The account
          content:
            application/json:
              schema:
                type: object
                required: [sub, handle, emailVerified]
                properties:
                  sub: {type: string}
                  handle: {type: string, nullable: true}
                  emailVerified: {type: boolean}
        default: {$ref: "#/components/responses/Error"}
    delete:
      tags: [Account]
      operationId: deleteAccount
      summary: Delete the account with its pieces, channels and transcripts. The ledger stays.
      responses:
        "200": {$ref: "#/components/responses/Deleted"}
        default: {$ref: "#/components/responses/Error"}
  /api/account/export:
    get:
      tags: [Account]
      operationId: exportAccount
      summary: All that the server holds about the account
      responses:
        "200":
          description: A file to download
          content:
            application/json:
              schema:
                type: object
                required: [format, schema, exportedAt, account, signIns, balance, ledger, pieces, live, transcripts]
                properties:
                  format: {type: string, enum: [aesel-account]}
                  schema: {type: integer, enum: [1]}
                  exportedAt: {type: string, format: date-time}
                  account: {type: object}
                  signIns: {type: array, items: {type: object}}
                  balance: {type: object}
                  ledger: {type: array, items: {$ref: "#/components/schemas/Entry"}}
                  pieces: {type: array, items: {type: object}}
                  live: {type: array, items: {$ref: "#/components/schemas/Push"}}
                  transcripts: {type: array, items: {type: object}}
        default: {$ref: "#/components/responses/Error"}
  /handle:
    get:
      tags: [Account]
      operationId: findHandle
      summary: The handle of a subject
      security: []
      parameters:
        - {name: for, in: query, required: true, description: The account's sub, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Handle"}
        default: {$ref: "#/components/responses/MessageError"}
    post:
      tags: [Account]
      operationId: claimHandle
      summary: Claim a handle, or change it
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Handle"}}
      responses:
        "200": {$ref: "#/components/responses/Handle"}
        default: {$ref: "#/components/responses/MessageError"}

  /api/easel-inference:
    post:
      tags: [Inference]
      operationId: infer
      summary: Stream a billed reply from a model
      description: The body is in Anthropic's Messages format. inference.md has the rules.
      parameters:
        - {name: Idempotency-Key, in: header, description: A second request with the same key gets 409, schema: {type: string}}
        - {name: X-Aesel-Turn, in: header, description: Requests with the same value share a turn budget, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [messages]
              properties:
                model: {type: string}
                max_tokens: {type: integer, minimum: 1, default: 8192}
                system: &content
                  oneOf: [{type: string}, {type: array, items: {type: object}}]
                messages:
                  type: array
                  minItems: 1
                  items:
                    type: object
                    required: [role, content]
                    properties: {role: {type: string, enum: [user, assistant]}, content: *content}
                tools: {type: array, items: {type: object}}
                thinking: {type: object}
      responses:
        "200":
          description: Server-sent events, ending with `message_stop` or `error`
          content:
            text/event-stream: {schema: {type: string}}
        default: {$ref: "#/components/responses/Error"}

  /api/easel-credits:
    get:
      tags: [Billing]
      operationId: getBalance
      summary: The account's braincells
      responses:
        "200":
          description: The balance
          content:
            application/json:
              schema:
                type: object
                required: [handle, unit, remaining, used, limit, purchased, held, owed, turnBudget, day, resetsAt, dollars, offer]
                properties:
                  handle: {type: string, description: With its @}
                  unit: {type: string, enum: [braincells]}
                  remaining: {type: integer, description: "Of today's free allowance, net of holds"}
                  used: {type: integer, description: Of today's free allowance}
                  limit: {type: integer, description: The daily free allowance}
                  purchased: {type: integer, description: Net of holds}
                  held: {type: integer}
                  owed: {type: integer, description: Refunded after it was spent}
                  turnBudget: {type: integer}
                  day: {type: string, format: date}
                  resetsAt: {type: string, format: date-time}
                  dollars:
                    type: object
                    required: [currency, free, purchased, total]
                    properties: {currency: {type: string}, free: {type: number}, purchased: {type: number}, total: {type: number}}
                  offer:
                    type: object
                    nullable: true
                    description: Null when nothing is on sale
                    required: [id, amount, currency, credits, unit]
                    properties:
                      id: {type: string}
                      amount: {type: integer, description: Cents}
                      currency: {type: string}
                      credits: {type: integer}
                      unit: {type: string}
        default: {$ref: "#/components/responses/FlatError"}
  /api/easel-budget:
    put:
      tags: [Billing]
      operationId: setTurnBudget
      summary: Set the most that one turn may cost
      requestBody:
        required: true
        content: &budget
          application/json:
            schema:
              type: object
              required: [turnBudget]
              properties: {turnBudget: {type: integer, minimum: 1, maximum: 1000000000}}
      responses:
        "200": {description: The new budget, content: *budget}
        default: {$ref: "#/components/responses/Error"}
  /api/easel-turn:
    get:
      tags: [Billing]
      operationId: getTurnCost
      summary: What a turn has cost so far
      parameters:
        - {name: id, in: query, required: true, description: As sent in X-Aesel-Turn, schema: {type: string}}
      responses:
        "200":
          description: Both are 0 for an unknown turn
          content:
            application/json:
              schema: {type: object, required: [charged, held], properties: {charged: {type: integer}, held: {type: integer}}}
        default: {$ref: "#/components/responses/Error"}
  /api/easel-statement:
    get:
      tags: [Billing]
      operationId: getStatement
      summary: The account's ledger entries, newest first
      parameters:
        - {name: before, in: query, description: The `next` of an earlier page, schema: {type: string}}
        - {name: format, in: query, schema: {type: string, enum: [json, csv], default: json}}
      responses:
        "200":
          description: One page, or as CSV every entry
          content:
            application/json:
              schema:
                type: object
                required: [entries, next, days]
                properties:
                  entries: {type: array, items: {$ref: "#/components/schemas/Entry"}}
                  next: {type: string, nullable: true}
                  days:
                    type: array
                    description: Those of the last 30 that had charges
                    items:
                      type: object
                      required: [day, free, purchased]
                      properties: {day: {type: string, format: date}, free: {type: integer}, purchased: {type: integer}}
            text/csv: {schema: {type: string}}
        default: {$ref: "#/components/responses/Error"}
  /api/easel-tariffs:
    get:
      tags: [Billing]
      operationId: listTariffs
      summary: Every version of the price list that this server has used
      security: []
      responses:
        "200":
          description: The versions
          content:
            application/json:
              schema:
                type: object
                required: [current, versions]
                properties:
                  current: {type: string}
                  versions:
                    type: array
                    items:
                      type: object
                      required: [version, firstUsed]
                      properties: {version: {type: string}, firstUsed: {type: string, format: date-time}}
        default: {$ref: "#/components/responses/Error"}
  /api/easel-tariffs/{version}:
    get:
      tags: [Billing]
      operationId: getTariff
      summary: One version's prices
      security: []
      parameters:
        - {name: version, in: path, required: true, schema: {type: string}}
      responses:
        "200":
          description: The prices
          content:
            application/json:
              schema:
                type: object
                required: [schema, version, models]
                properties:
                  schema: {type: integer, enum: [1]}
                  version: {type: string}
                  models: {type: array, items: {$ref: "#/components/schemas/Model"}}
        default: {$ref: "#/components/responses/Error"}
  /api/easel-checkout:
    post:
      tags: [Billing]
      operationId: checkOut
      summary: Begin a purchase, or ask how one stands
      description: Stripe's webhook also posts here, with a signature in place of a bearer token.
      security: [bearer: [], stripeSignature: []]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              anyOf:
                - title: Begin
                  type: object
                  required: [pack, requestId]
                  properties:
                    pack: {type: string, description: The offer's id}
                    requestId: {type: string, description: The same one gives the same session}
                - {title: Ask, type: object, required: [sessionId], properties: {sessionId: {type: string}}}
                - {title: Stripe event, type: object, required: [type, data]}
      responses:
        "200":
          description: One answer for each kind of request
          content:
            application/json:
              schema:
                oneOf:
                  - {type: object, required: [url, sessionId], properties: {url: {type: string}, sessionId: {type: string}}}
                  - type: object
                    required: [status, paid]
                    properties: {status: {type: string, enum: [open, complete, expired]}, paid: {type: boolean}}
                  - {type: object, required: [received], properties: {received: {type: boolean}}}
        default: {$ref: "#/components/responses/FlatError"}
    get:
      tags: [Pages]
      operationId: getCheckoutPage
      summary: Where Stripe sends the buyer back to. It grants nothing.
      security: []
      parameters:
        - {name: result, in: query, schema: {type: string, enum: [success, canceled]}}
      responses:
        "200": {$ref: "#/components/responses/Page"}
        default: {$ref: "#/components/responses/FlatError"}

  /presigned-upload-url/mjs/{file}/user:
    get:
      tags: [Pieces]
      operationId: grantUpload
      summary: Get an address to upload one piece to, good for five minutes
      parameters:
        - {name: file, in: path, required: true, schema: {type: string, pattern: '^piece-[\w-]{1,100}\.mjs$'}}
        - {name: size, in: query, description: The upload must have this many bytes, schema: {type: integer, minimum: 1}}
        - {name: sha256, in: query, description: The upload must have this hash, schema: {$ref: "#/components/schemas/Hash"}}
        - $ref: "#/components/parameters/notebook"
        - {name: replace, in: query, description: Take the slug from another notebook, schema: {type: string, enum: ["1"]}}
      responses:
        "200":
          description: The grant
          content:
            application/json:
              schema: {type: object, required: [uploadURL], properties: {uploadURL: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/uploads/{grant}:
    put:
      tags: [Pieces]
      operationId: upload
      summary: Publish a source, at a grant's uploadURL
      security: []
      parameters:
        - {name: grant, in: path, required: true, schema: {type: string}}
      requestBody:
        required: true
        description: UTF-8, under any content type
        content:
          text/plain: {schema: {type: string, minLength: 1, maxLength: 100000}}
      responses:
        "200":
          description: It is public
          content:
            application/json:
              schema: {type: object, required: [sourceHash], properties: {sourceHash: {$ref: "#/components/schemas/Hash"}}}
        default: {$ref: "#/components/responses/Error"}
  /api/pieces/@{handle}:
    get:
      tags: [Pieces]
      operationId: listPieces
      summary: A person's pieces, most recently published first
      security: []
      parameters:
        - $ref: "#/components/parameters/handle"
      responses:
        "200":
          description: The pieces
          content:
            application/json:
              schema:
                type: object
                required: [pieces]
                properties:
                  pieces:
                    type: array
                    items:
                      type: object
                      required: [slug, url, sourceHash, updatedAt, image]
                      properties:
                        slug: {type: string}
                        url: {type: string}
                        sourceHash: {$ref: "#/components/schemas/Hash"}
                        updatedAt: {type: integer, format: int64, description: Epoch milliseconds}
                        image: {type: string, nullable: true, description: The address of its picture}
        default: {$ref: "#/components/responses/Error"}
  /api/pieces/{slug}:
    delete:
      tags: [Pieces]
      operationId: unpublish
      summary: Unpublish a piece and clear its live channel
      parameters:
        - $ref: "#/components/parameters/slug"
        - $ref: "#/components/parameters/notebook"
      responses:
        "200": {$ref: "#/components/responses/Deleted"}
        default: {$ref: "#/components/responses/Error"}
  /api/pieces/{slug}/image:
    put:
      tags: [Pieces]
      operationId: setPicture
      summary: Set the picture that link previews show
      parameters:
        - $ref: "#/components/parameters/slug"
        - {name: sha256, in: query, required: true, description: Of the public source, schema: {$ref: "#/components/schemas/Hash"}}
      requestBody:
        required: true
        description: At most 2 MB, and 2048 pixels a side
        content:
          image/png: {schema: {type: string, format: binary}}
      responses:
        "200": {$ref: "#/components/responses/Done"}
        default: {$ref: "#/components/responses/Error"}
  /media/@{handle}/piece/{file}:
    get:
      tags: [Pieces]
      operationId: getMedia
      summary: A piece's source or picture
      security: []
      parameters:
        - $ref: "#/components/parameters/handle"
        - {name: file, in: path, required: true, schema: {type: string, pattern: '^[\w-]{1,100}\.(mjs|png)$'}}
      responses:
        "200":
          description: The exact bytes. The ETag is their SHA-256.
          content:
            text/plain: {schema: {type: string}}
            image/png: {schema: {type: string, format: binary}}
        "304": {description: Not changed}
        default: {$ref: "#/components/responses/Error"}

  /run:
    post:
      tags: [Live]
      operationId: push
      summary: Send a source to everyone who is watching one of the account's channels
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: "#/components/schemas/Push"}}
      responses:
        "200":
          description: It is stored, for late viewers too
          content:
            application/json:
              schema: {type: object, required: [result], properties: {result: {type: string, enum: [sent]}}}
        default: {$ref: "#/components/responses/Error"}
  /session/{slug}:
    get:
      tags: [Live]
      operationId: findSocket
      summary: The address of the viewers' socket, which is the same for every slug
      security: []
      parameters:
        - $ref: "#/components/parameters/slug"
      responses:
        "200":
          description: The address
          content:
            application/json:
              schema: {type: object, required: [url], properties: {url: {type: string}}}
        default: {$ref: "#/components/responses/Error"}
  /api/live:
    get:
      tags: [Live]
      operationId: watch
      summary: Watch a channel over a WebSocket
      description: >-
        Send `{"type":"code-channel:sub","content":"HANDLE/SLUG"}`. The last push and each later one
        come as `{"type":"code","content":TEXT}`, where TEXT is a Push as JSON. A slow viewer skips to
        the newest.
      security: []
      responses:
        "101": {description: The socket is open}
        "426": {description: The request was not a WebSocket handshake}
        default: {$ref: "#/components/responses/Error"}

  /api/easel-transcripts:
    post:
      tags: [Transcripts]
      operationId: uploadTranscript
      summary: Add records to a transcript. Sending one again changes nothing.
      requestBody:
        required: true
        description: A header and 1 to 100 records, each a line of JSON, in at most 256 KB. api.md has the format.
        content:
          application/x-ndjson: {schema: {type: string}}
      responses:
        "200":
          description: All are stored
          content:
            application/json:
              schema:
                type: object
                required: [accepted, sessionId]
                properties: {accepted: {type: integer}, sessionId: {type: string}}
        default: {$ref: "#/components/responses/Error"}
    get:
      tags: [Transcripts]
      operationId: readTranscripts
      summary: List the account's transcripts, or with sessionId read one, 100 to a page
      parameters:
        - {name: scope, in: query, schema: {type: string, enum: [mine]}}
        - {name: before, in: query, description: The `nextBefore` of an earlier list, schema: {type: integer}}
        - {name: sessionId, in: query, schema: {type: string}}
        - {name: afterSeq, in: query, description: The `nextAfterSeq` of earlier records, schema: {type: integer}}
      responses:
        "200":
          description: A page of either kind
          content:
            application/json:
              schema:
                oneOf:
                  - type: object
                    required: [threads, nextBefore]
                    properties:
                      threads:
                        type: array
                        items:
                          type: object
                          required: [id, title, medium, createdAt]
                          properties:
                            id: {type: string}
                            title: {type: string}
                            medium: {type: string}
                            createdAt: {type: string, format: date-time}
                      nextBefore: {type: integer, nullable: true}
                  - type: object
                    required: [records, nextAfterSeq]
                    properties:
                      records: {type: array, items: {$ref: "#/components/schemas/Record"}}
                      nextAfterSeq: {type: integer, nullable: true}
        default: {$ref: "#/components/responses/Error"}
    delete:
      tags: [Transcripts]
      operationId: deleteTranscripts
      summary: Delete one transcript, or all of the account's
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - {type: object, required: [sessionId], properties: {sessionId: {type: string}}}
                - {type: object, required: [all], properties: {all: {type: boolean, enum: [true]}}}
      responses:
        "200":
          description: How many there were
          content:
            application/json:
              schema: {type: object, required: [deleted], properties: {deleted: {type: integer}}}
        default: {$ref: "#/components/responses/Error"}

  /:
    get:
      tags: [Pages]
      operationId: getStudio
      summary: The studio
      security: []
      parameters:
        - {name: remix, in: query, description: HANDLE/SLUG of a piece to start from, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Page"}
        "304": {description: Not changed}
        "503": {description: The binary has no studio built into it}
        default: {$ref: "#/components/responses/Error"}
  /assets/{name}:
    get:
      tags: [Pages]
      operationId: getAsset
      summary: One of the studio's files. Its name has a hash, so it is cached for good.
      security: []
      parameters:
        - {name: name, in: path, required: true, schema: {type: string}}
      responses:
        "200": {description: The file, content: {"*/*": {}}}
        default: {$ref: "#/components/responses/Error"}
  /@{handle}:
    get:
      tags: [Pages]
      operationId: getProfilePage
      summary: A person's page
      security: []
      parameters:
        - $ref: "#/components/parameters/handle"
      responses:
        "200": {$ref: "#/components/responses/Page"}
        "404": {$ref: "#/components/responses/Page"}
        default: {$ref: "#/components/responses/Error"}
  /@{handle}/{slug}:
    get:
      tags: [Pages]
      operationId: getPiecePage
      summary: A piece's page, which follows its live channel
      security: []
      parameters:
        - $ref: "#/components/parameters/handle"
        - $ref: "#/components/parameters/slug"
        - {name: embed, in: query, allowEmptyValue: true, description: "Only the piece, which any site may frame", schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Page"}
        "404": {$ref: "#/components/responses/Page"}
        default: {$ref: "#/components/responses/Error"}

components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: "An access token, or one from `aesel admin token`"}
    stripeSignature: {type: apiKey, in: header, name: Stripe-Signature}
  parameters:
    handle: {name: handle, in: path, required: true, schema: {type: string, maxLength: 16}}
    slug: {name: slug, in: path, required: true, schema: {type: string, pattern: '^[\w-]{1,100}$'}}
    notebook:
      name: notebook
      in: query
      description: The caller's notebook. With it, a piece that another notebook published is left alone.
      schema: {type: string, maxLength: 128}
  schemas:
    Hash: {type: string, pattern: "^[0-9a-f]{64}$", description: SHA-256}
    Handle:
      type: object
      required: [handle]
      properties:
        handle: {type: string, description: "Up to 16 letters and digits, with a single . or _ between them"}
    Model:
      type: object
      required: [id, inputUSD, outputUSD, images]
      properties:
        id: {type: string}
        inputUSD: {type: number, description: For a million tokens}
        outputUSD: {type: number, description: For a million tokens}
        images: {type: boolean, description: It takes images}
    Entry:
      type: object
      required: [id, at, kind, amount]
      properties:
        id: {type: string}
        at: {type: string, format: date-time}
        kind: {type: string, enum: [hold, charge, release, grant, purchase, refund, dispute, reinstated]}
        amount: {type: integer, minimum: 0, description: The kind gives the direction}
        free: {type: integer, description: The part from the free allowance}
        purchased: {type: integer, description: The part from the purchased balance}
        hold: {type: string, description: The entry that this one ends}
        model: {type: string}
        inputTokens: {type: integer}
        outputTokens: {type: integer}
        turn: {type: string}
        tariffVersion: {type: string}
        reference: {type: string, description: "A hold's idempotency key, or Stripe's payment"}
    Push:
      type: object
      required: [source, codeChannel]
      properties:
        piece: {type: string, description: A name to show}
        source: {type: string, minLength: 1, maxLength: 100000}
        codeChannel: {type: string, description: HANDLE/SLUG}
    Record:
      type: object
      required: [type, id, seq, at]
      properties:
        type: {type: string, enum: [message, artifact, event]}
        id: {type: string}
        seq: {type: integer, minimum: 0}
        at: {type: string, format: date-time}
        role: {type: string, enum: [user, assistant], description: Of a message}
        text: {type: string, maxLength: 32768, description: Of a message}
        model: {type: string, description: Of a message}
        backend: {type: string, description: Of a message}
        artifactId: {type: string, description: Of an artifact}
        medium: {type: string, description: Of an artifact}
        revision: {type: integer, minimum: 1, description: Of an artifact}
        name:
          type: string
          description: Of an event
          enum: [turn-start, turn-complete, turn-interrupted, render-start, render-complete, render-failed, model-change]
        status: {type: string, description: Of an event}
  responses:
    Done:
      description: Done
      content:
        application/json: {schema: {type: object}}
    Deleted:
      description: Whether there was anything to delete
      content:
        application/json:
          schema: {type: object, required: [deleted], properties: {deleted: {type: boolean}}}
    Handle:
      description: The handle, without its @
      content:
        application/json: {schema: {$ref: "#/components/schemas/Handle"}}
    Page:
      description: A page for a person to read
      content:
        text/html: {schema: {type: string}}
    Error:
      description: A refusal or a failure
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: object, required: [message, code], properties: {message: {type: string}, code: {type: string}}}
    FlatError:
      description: A refusal or a failure, with the message in `error`
      content:
        application/json:
          schema: {type: object, required: [error, code], properties: {error: {type: string}, code: {type: string}}}
    MessageError:
      description: A refusal or a failure
      content:
        application/json:
          schema: {type: object, required: [message, code], properties: {message: {type: string}, code: {type: string}}}
    OAuthError:
      description: A refusal or a failure, with the code in `error`
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {type: string}, error_description: {type: string}}}
