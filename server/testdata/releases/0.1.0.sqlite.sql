CREATE TABLE accounts (
    subject        TEXT PRIMARY KEY,
    email          TEXT NOT NULL,
    email_verified BOOLEAN NOT NULL,
    handle         TEXT,
    handle_key     TEXT UNIQUE, -- the handle in lower case
    suspended      BOOLEAN NOT NULL DEFAULT FALSE,
    created_at     BIGINT NOT NULL
);
CREATE TABLE free_days (
    day     BIGINT PRIMARY KEY,
    charged BIGINT NOT NULL,
    held    BIGINT NOT NULL
) WITHOUT ROWID;
CREATE TABLE goose_db_version (
		id INTEGER PRIMARY KEY AUTOINCREMENT,
		version_id INTEGER NOT NULL,
		is_applied INTEGER NOT NULL,
		tstamp TIMESTAMP DEFAULT (datetime('now'))
	);
CREATE TABLE issuer_key (
    id          BIGINT PRIMARY KEY CHECK (id = 1),
    private_key TEXT NOT NULL
);
CREATE TABLE last_start (
    id     BIGINT PRIMARY KEY CHECK (id = 1),
    site   TEXT NOT NULL,
    issuer TEXT NOT NULL -- empty for the embedded one
);
CREATE TABLE ledger (
    id            INTEGER PRIMARY KEY,
    at            BIGINT NOT NULL,
    account       TEXT NOT NULL,
    -- The account's entry before this one, or 0. Statements follow this chain, because an index by
    -- account would add a page per account to every commit.
    previous      BIGINT NOT NULL,
    kind          TEXT NOT NULL,
    free          BIGINT NOT NULL, -- reserved by a hold, or spent by a charge
    purchased     BIGINT NOT NULL, -- likewise; for any other kind, the signed change in the balance
    released      BIGINT NOT NULL, -- what the end of a hold gave back
    hold          BIGINT NOT NULL, -- the entry that a charge or release ends, or 0
    model         TEXT NOT NULL,
    tariff        TEXT NOT NULL,
    turn          TEXT NOT NULL,
    input_tokens  BIGINT NOT NULL, -- for a hold, the most it allows
    output_tokens BIGINT NOT NULL,
    reference     TEXT NOT NULL    -- a hold's idempotency key, or the payment behind an entry
);
CREATE TABLE live_channels (
    account     TEXT NOT NULL,
    slug        TEXT NOT NULL,
    version     BIGINT NOT NULL UNIQUE,
    source_hash TEXT NOT NULL,
    content     BYTEA NOT NULL, -- the last push, as JSON
    PRIMARY KEY (account, slug)
);
CREATE TABLE live_version (version BIGINT NOT NULL);
CREATE TABLE open_holds (
    id           INTEGER PRIMARY KEY, -- of its ledger entry
    at           BIGINT NOT NULL,
    -- Set when the caller hung up: what to ask the provider about, and what to charge without an answer.
    generation   TEXT,
    known_charge BIGINT,
    known_input  BIGINT,
    known_output BIGINT
);
CREATE TABLE payment_claims (
    payment TEXT NOT NULL,
    id      TEXT NOT NULL,
    kind    TEXT NOT NULL,
    cents   BIGINT NOT NULL,
    stage   BIGINT NOT NULL,
    PRIMARY KEY (payment, id)
);
CREATE TABLE piece_grants (
    secret_hash TEXT PRIMARY KEY,
    account     TEXT NOT NULL,
    sequence    BIGINT NOT NULL, -- rises with each grant to the account
    slug        TEXT NOT NULL,
    notebook    TEXT NOT NULL,
    may_replace BOOLEAN NOT NULL,
    source_size BIGINT NOT NULL, -- 0 for any size within the limit
    source_hash TEXT NOT NULL,   -- empty for any source, until the first upload
    superseded  BOOLEAN NOT NULL,
    expires_at  BIGINT NOT NULL
);
CREATE TABLE piece_takedowns (
    account TEXT NOT NULL,
    slug    TEXT NOT NULL,
    PRIMARY KEY (account, slug)
);
CREATE TABLE pieces (
    account     TEXT NOT NULL,
    slug        TEXT NOT NULL,
    notebook    TEXT NOT NULL, -- empty when the client named none
    source_hash TEXT NOT NULL,
    source_size BIGINT NOT NULL,
    image_size  BIGINT NOT NULL,
    updated_at  BIGINT NOT NULL,
    source      BYTEA NOT NULL,
    image       BYTEA,
    PRIMARY KEY (account, slug)
);
CREATE TABLE purchases (
    session  TEXT PRIMARY KEY, -- Stripe's Checkout session
    account  TEXT NOT NULL,
    cents    BIGINT NOT NULL,
    credits  BIGINT NOT NULL,
    payment  TEXT UNIQUE,      -- its payment intent, set when it is paid and credited
    -- Braincells that the ledger has taken back so far.
    refunded BIGINT NOT NULL DEFAULT 0,
    disputed BIGINT NOT NULL DEFAULT 0
);
CREATE TABLE sign_ins (
    id           TEXT PRIMARY KEY,
    kind         TEXT NOT NULL,
    account      TEXT NOT NULL,
    secret_hash  TEXT NOT NULL,
    client_id    TEXT NOT NULL,
    redirect_uri TEXT NOT NULL,
    challenge    TEXT NOT NULL,
    nonce        TEXT NOT NULL,
    scope        TEXT NOT NULL,
    created_at   BIGINT NOT NULL,
    expires_at   BIGINT NOT NULL
);
CREATE TABLE tariffs (
    version    TEXT PRIMARY KEY,
    first_used BIGINT NOT NULL,
    models     TEXT NOT NULL -- JSON
);
CREATE TABLE transcript_records (
    account    TEXT NOT NULL,
    session_id TEXT NOT NULL,
    id         TEXT NOT NULL,
    seq        BIGINT NOT NULL,
    content    BYTEA NOT NULL,
    PRIMARY KEY (account, session_id, id),
    UNIQUE (account, session_id, seq)
);
CREATE TABLE transcripts (
    account    TEXT NOT NULL,
    session_id TEXT NOT NULL,
    position   BIGINT NOT NULL, -- rises with each of the account's transcripts
    size       BIGINT NOT NULL, -- of the header and all records, in bytes
    header     BYTEA NOT NULL,
    PRIMARY KEY (account, session_id),
    UNIQUE (account, position)
);
CREATE TABLE wallet_days (
    day       BIGINT NOT NULL,
    account   TEXT NOT NULL,
    free      BIGINT NOT NULL,
    purchased BIGINT NOT NULL,
    PRIMARY KEY (day, account)
) WITHOUT ROWID;
CREATE TABLE wallet_turns (
    account TEXT NOT NULL,
    turn    TEXT NOT NULL,
    charged BIGINT NOT NULL,
    held    BIGINT NOT NULL,
    PRIMARY KEY (turn, account)
) WITHOUT ROWID;
CREATE TABLE wallets (
    account        TEXT PRIMARY KEY,
    purchased      BIGINT NOT NULL DEFAULT 0, -- below zero only after a refund of what was spent
    held_free      BIGINT NOT NULL DEFAULT 0,
    held_purchased BIGINT NOT NULL DEFAULT 0,
    last_entry     BIGINT NOT NULL DEFAULT 0,
    turn_budget    BIGINT NOT NULL DEFAULT 0  -- 0 until the person sets one
) WITHOUT ROWID;
CREATE UNIQUE INDEX ledger_by_key ON ledger (reference, account) WHERE kind = 'hold' AND reference <> '';
CREATE TRIGGER ledger_no_delete BEFORE DELETE ON ledger BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER ledger_no_update BEFORE UPDATE ON ledger BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE INDEX piece_grants_by_account ON piece_grants (account, sequence);
CREATE INDEX sign_ins_by_account ON sign_ins (account, kind, expires_at);
INSERT INTO goose_db_version VALUES (1, 0, 1, '2027-01-02 17:20:20');
INSERT INTO goose_db_version VALUES (2, 1, 1, '2027-01-02 17:20:20');
INSERT INTO goose_db_version VALUES (3, 2, 1, '2027-01-02 17:20:20');
INSERT INTO goose_db_version VALUES (4, 3, 1, '2027-01-02 17:20:20');
INSERT INTO goose_db_version VALUES (5, 4, 1, '2027-01-02 17:20:20');
INSERT INTO goose_db_version VALUES (6, 5, 1, '2027-01-02 17:20:20');
INSERT INTO goose_db_version VALUES (7, 6, 1, '2027-01-02 17:20:20');
INSERT INTO goose_db_version VALUES (8, 7, 1, '2027-01-02 17:20:20');
INSERT INTO accounts VALUES ('aesel|eredofcmgtqwfu2u5rcpsh3rkv', '', 1, 'Ada', 'ada', 0, 1798891200000);
INSERT INTO accounts VALUES ('aesel|jjw46kopakknf7porgikty7zsw', '', 1, 'shut', 'shut', 1, 1798891200000);
INSERT INTO last_start VALUES (1, 'http://127.0.0.1:45717', '');
INSERT INTO sign_ins VALUES ('1d95c85c6504564424a6810aac1d49de0a4f5950a81c0651b508b91381cb21bc', 'token', 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', '75333ba31562aac7f8ec8625a53a784d7338f714263f778ca775cfefd8eecb24', '', '', '', '', '', 1798891200000, 1830427200000);
INSERT INTO sign_ins VALUES ('1a524e06b266e7343f04137200ba23a4428698cb21a9e16678d1c8172062b7c4', 'token', 'aesel|jjw46kopakknf7porgikty7zsw', '85080173444ddbf9a96f8deac4b204470e45c542ab0980d9d355a4cd987445fc', '', '', '', '', '', 1798891200000, 1830427200000);
INSERT INTO sign_ins VALUES ('205013c8372bc0e6ab4909495680c52771f47e65805181ba576f982ebf1cbf2a', 'token', 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', '7ea35480be1475a56f4d0dcac66d01f4f2654387681f2fc327208afd5f3329d6', '', '', '', '', '', 1798891200000, 1830427200000);
INSERT INTO pieces VALUES ('aesel|eredofcmgtqwfu2u5rcpsh3rkv', 'sky', 'first', '89ed44fbb1c27062565e2a03fe4fc1a648e3e684d82fb2b1f75b4330f250893e', 61, 75, 1798891200000, X'6578706F72742066756E6374696F6E207061696E74287B2077697065207D29207B207769706528276E61767927293B207D202F2F20E7A9BA20E298810A', X'89504E470D0A1A0A0000000D494844520000000200000002080000000057DD52F80000001249444154789C62626060626000040000FFFF00180005788C8EF80000000049454E44AE426082');
INSERT INTO pieces VALUES ('aesel|jjw46kopakknf7porgikty7zsw', 'hidden', '', 'c0478772653ccea34f69e5079179d321e732cfe2b73bb78f21a0b4474a7baeb4', 9, 0, 1798891200000, X'2F2F2068696464656E', NULL);
INSERT INTO piece_grants VALUES ('f464af1561bcd6b45abc4fc3be956e03f135c08c7d267be563c47f6a3243c677', 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 1, 'sky', 'first', 0, 0, '89ed44fbb1c27062565e2a03fe4fc1a648e3e684d82fb2b1f75b4330f250893e', 0, 1798891500000);
INSERT INTO piece_grants VALUES ('a8141bfe5505aa5222268e552417e89b04b6854465761173da510d1a1ddbe8ee', 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 2, 'barred', '', 1, 0, '0dde2e46d43d9b121158795dcc6321634109aefa7d9c79c27fb4ee718da5cd73', 1, 1798891500000);
INSERT INTO piece_grants VALUES ('8bfbe3645ccc3d340f2541dfa9d8077f9f31e4607edcaa63f2774ba7391278c7', 'aesel|jjw46kopakknf7porgikty7zsw', 1, 'hidden', '', 1, 0, 'c0478772653ccea34f69e5079179d321e732cfe2b73bb78f21a0b4474a7baeb4', 0, 1798891500000);
INSERT INTO piece_takedowns VALUES ('aesel|eredofcmgtqwfu2u5rcpsh3rkv', 'barred');
INSERT INTO ledger VALUES (1, 1798891200000, 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 0, 'grant', 0, 5000, 0, 0, '', '', '', 0, 0, '');
INSERT INTO ledger VALUES (2, 1798891200000, 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 1, 'purchase', 0, 1000000, 0, 0, '', '', '', 0, 0, 'pi_cs_0');
INSERT INTO ledger VALUES (3, 1798891200000, 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 2, 'refund', 0, -200000, 0, 0, '', '', '', 0, 0, 'pi_cs_0');
INSERT INTO ledger VALUES (4, 1798891200000, 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 3, 'dispute', 0, -800000, 0, 0, '', '', '', 0, 0, 'pi_cs_0');
INSERT INTO ledger VALUES (5, 1798891200000, 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 4, 'reinstated', 0, 800000, 0, 0, '', '', '', 0, 0, 'pi_cs_0');
INSERT INTO ledger VALUES (6, 1798891200000, 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 5, 'hold', 3000, 0, 0, 0, 'deepseek/deepseek-v4.1-flash', 'vd2ac6f032d24', 'turn', 5000, 5000, 'charged');
INSERT INTO ledger VALUES (7, 1798891200000, 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 6, 'charge', 600, 0, 2400, 6, 'deepseek/deepseek-v4.1-flash', 'vd2ac6f032d24', 'turn', 1000, 1000, '');
INSERT INTO ledger VALUES (8, 1798891200000, 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 7, 'hold', 3000, 0, 0, 0, 'deepseek/deepseek-v4.1-flash', 'vd2ac6f032d24', 'turn', 5000, 5000, 'released');
INSERT INTO ledger VALUES (9, 1798891200000, 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 8, 'release', 0, 0, 3000, 8, 'deepseek/deepseek-v4.1-flash', 'vd2ac6f032d24', 'turn', 0, 0, '');
INSERT INTO ledger VALUES (10, 1798891200000, 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 9, 'hold', 3000, 0, 0, 0, 'deepseek/deepseek-v4.1-flash', 'vd2ac6f032d24', 'turn', 5000, 5000, 'deferred');
INSERT INTO ledger VALUES (11, 1798891200000, 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 10, 'hold', 3000, 0, 0, 0, 'deepseek/deepseek-v4.1-flash', 'vd2ac6f032d24', 'turn', 5000, 5000, 'open');
INSERT INTO open_holds VALUES (10, 1798891200000, 'generation', 120, 1000, 0);
INSERT INTO open_holds VALUES (11, 1798891200000, NULL, NULL, NULL, NULL);
INSERT INTO wallets VALUES ('aesel|eredofcmgtqwfu2u5rcpsh3rkv', 805000, 6000, 0, 11, 90000);
INSERT INTO wallet_days VALUES (20820, 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 600, 0);
INSERT INTO wallet_turns VALUES ('aesel|eredofcmgtqwfu2u5rcpsh3rkv', 'turn', 600, 6000);
INSERT INTO free_days VALUES (20820, 600, 6000);
INSERT INTO tariffs VALUES ('vd2ac6f032d24', 1798891200000, '[{"id":"deepseek/deepseek-v4.1-flash","inputUSD":0.3,"outputUSD":1.2,"images":false},{"id":"deepseek/deepseek-v4-pro","inputUSD":0.78,"outputUSD":1.57,"images":false},{"id":"moonshotai/kimi-k3","inputUSD":3,"outputUSD":15,"images":false},{"id":"qwen/qwen3.7-plus","inputUSD":0.32,"outputUSD":1.28,"images":false},{"id":"minimax/minimax-m3","inputUSD":0.3,"outputUSD":1.2,"images":false},{"id":"z-ai/glm-5.3-flash","inputUSD":0.15,"outputUSD":0.5,"images":false},{"id":"anthropic/claude-sonnet-5.5","inputUSD":2,"outputUSD":10,"images":true},{"id":"anthropic/claude-opus-5.5","inputUSD":4,"outputUSD":20,"images":true}]');
INSERT INTO tariffs VALUES ('ve12a37669d02', 1798891200000, '[{"id":"deepseek/deepseek-v4.1-flash","inputUSD":0.3,"outputUSD":1.2,"images":false},{"id":"deepseek/deepseek-v4-pro","inputUSD":0.78,"outputUSD":1.57,"images":false},{"id":"moonshotai/kimi-k3","inputUSD":3,"outputUSD":15,"images":false},{"id":"qwen/qwen3.7-plus","inputUSD":0.32,"outputUSD":1.28,"images":false},{"id":"minimax/minimax-m3","inputUSD":0.3,"outputUSD":1.2,"images":false},{"id":"z-ai/glm-5.3-flash","inputUSD":0.15,"outputUSD":0.5,"images":false},{"id":"anthropic/claude-sonnet-5.5","inputUSD":2,"outputUSD":10,"images":true},{"id":"anthropic/claude-opus-5.5","inputUSD":4,"outputUSD":20,"images":true},{"id":"aesel/scripted","inputUSD":0.3,"outputUSD":1.2,"images":false}]');
INSERT INTO purchases VALUES ('cs_0', 'aesel|eredofcmgtqwfu2u5rcpsh3rkv', 500, 1000000, 'pi_cs_0', 200000, 0);
INSERT INTO payment_claims VALUES ('pi_cs_0', 're_1', 'refund', 100, 1);
INSERT INTO payment_claims VALUES ('pi_cs_0', 'dp_1', 'dispute', 400, 2);
INSERT INTO live_channels VALUES ('aesel|eredofcmgtqwfu2u5rcpsh3rkv', 'sky', 1, '3abf4926c7c842647999e079d22f4a6e03f2ab8b0e4aeb5993b55e0b9cb921b3', X'7B227069656365223A22736B79222C22736F75726365223A222F2F206475736B222C22636F64654368616E6E656C223A226164612F736B79227D');
INSERT INTO live_version VALUES (1);
INSERT INTO transcripts VALUES ('aesel|eredofcmgtqwfu2u5rcpsh3rkv', 'sky-1', 1, 432, X'7B2274797065223A2273657373696F6E222C22666F726D6174223A226165737468657469632E656173656C222C2276657273696F6E223A312C226964223A22736B792D31222C22637265617465644174223A22323032372D30312D30325431323A30303A30302E3030305A222C226D65746164617461223A7B226D656469756D223A227069656365222C2270726F6A6563744964223A22222C227469746C65223A22536B79227D2C22636F6E73656E74223A7B2273686172696E67223A22636F6D70616E79222C226964223A226331222C2261636365707465644174223A22323032372D30312D30325431323A30303A30302E3030305A222C22646973636C6F7375726556657273696F6E223A357D2C2270726F76656E616E6365223A7B226170706C69636174696F6E223A22616573656C222C2276657273696F6E223A22302E312E30227D7D0A');
INSERT INTO transcript_records VALUES ('aesel|eredofcmgtqwfu2u5rcpsh3rkv', 'sky-1', 'm0', 0, X'7B2274797065223A226D657373616765222C226964223A226D30222C22736571223A302C226174223A22323032372D30312D30325431323A30303A30312E3030305A222C22726F6C65223A2275736572222C2274657874223A226120717569657420736B79227D0A');
