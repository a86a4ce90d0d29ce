-- +goose Up
CREATE TABLE issuer_key (
    id          BIGINT PRIMARY KEY CHECK (id = 1),
    private_key TEXT NOT NULL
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
CREATE INDEX sign_ins_by_account ON sign_ins (account, kind, expires_at);
