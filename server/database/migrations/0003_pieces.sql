-- +goose Up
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
CREATE INDEX piece_grants_by_account ON piece_grants (account, sequence);

CREATE TABLE piece_takedowns (
    account TEXT NOT NULL,
    slug    TEXT NOT NULL,
    PRIMARY KEY (account, slug)
);
