-- +goose Up
-- Amounts are braincells, times are epoch milliseconds, and a day counts UTC days from the epoch.

-- The record of truth. Every other table here but tariffs can be worked out from it.
CREATE TABLE ledger (
    id            {{if .Postgres}}BIGINT{{else}}INTEGER{{end}} PRIMARY KEY,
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
-- Keys and turns come before the account, so that those which begin with the time share pages.
CREATE UNIQUE INDEX ledger_by_key ON ledger (reference, account) WHERE kind = 'hold' AND reference <> '';

{{if .Postgres}}
-- +goose StatementBegin
CREATE FUNCTION ledger_is_append_only() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE EXCEPTION 'the ledger is append-only'; END $$;
-- +goose StatementEnd
CREATE TRIGGER ledger_no_change BEFORE UPDATE OR DELETE OR TRUNCATE ON ledger EXECUTE FUNCTION ledger_is_append_only();
{{else}}
CREATE TRIGGER ledger_no_update BEFORE UPDATE ON ledger BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
CREATE TRIGGER ledger_no_delete BEFORE DELETE ON ledger BEGIN SELECT RAISE(ABORT, 'the ledger is append-only'); END;
{{end}}

-- Whoever deletes a row here is the one who ends the hold.
CREATE TABLE open_holds (
    id           {{if .Postgres}}BIGINT{{else}}INTEGER{{end}} PRIMARY KEY, -- of its ledger entry
    at           BIGINT NOT NULL,
    -- Set when the caller hung up: what to ask the provider about, and what to charge without an answer.
    generation   TEXT,
    known_charge BIGINT,
    known_input  BIGINT,
    known_output BIGINT
);

CREATE TABLE wallets (
    account        TEXT PRIMARY KEY,
    purchased      BIGINT NOT NULL DEFAULT 0, -- below zero only after a refund of what was spent
    held_free      BIGINT NOT NULL DEFAULT 0,
    held_purchased BIGINT NOT NULL DEFAULT 0,
    last_entry     BIGINT NOT NULL DEFAULT 0,
    turn_budget    BIGINT NOT NULL DEFAULT 0  -- 0 until the person sets one
){{if not .Postgres}} WITHOUT ROWID{{end}};

-- The day comes first so that today's rows, which are the ones written, share pages.
CREATE TABLE wallet_days (
    day       BIGINT NOT NULL,
    account   TEXT NOT NULL,
    free      BIGINT NOT NULL,
    purchased BIGINT NOT NULL,
    PRIMARY KEY (day, account)
){{if not .Postgres}} WITHOUT ROWID{{end}};

CREATE TABLE wallet_turns (
    account TEXT NOT NULL,
    turn    TEXT NOT NULL,
    charged BIGINT NOT NULL,
    held    BIGINT NOT NULL,
    PRIMARY KEY (turn, account)
){{if not .Postgres}} WITHOUT ROWID{{end}};

-- Free spending over all accounts, for the server's ceiling.
CREATE TABLE free_days (
    day     BIGINT PRIMARY KEY,
    charged BIGINT NOT NULL,
    held    BIGINT NOT NULL
){{if not .Postgres}} WITHOUT ROWID{{end}};

CREATE TABLE tariffs (
    version    TEXT PRIMARY KEY,
    first_used BIGINT NOT NULL,
    models     TEXT NOT NULL -- JSON
);
