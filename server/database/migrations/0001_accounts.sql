-- +goose Up
CREATE TABLE accounts (
    subject        TEXT PRIMARY KEY,
    email          TEXT NOT NULL,
    email_verified BOOLEAN NOT NULL,
    handle         TEXT,
    handle_key     TEXT UNIQUE, -- the handle in lower case
    suspended      BOOLEAN NOT NULL DEFAULT FALSE,
    created_at     BIGINT NOT NULL
);

-- How the server was last started, for the admin commands. It has one row.
CREATE TABLE last_start (
    id     BIGINT PRIMARY KEY CHECK (id = 1),
    site   TEXT NOT NULL,
    issuer TEXT NOT NULL -- empty for the embedded one
);
