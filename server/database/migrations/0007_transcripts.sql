-- +goose Up
CREATE TABLE transcripts (
    account    TEXT NOT NULL,
    session_id TEXT NOT NULL,
    position   BIGINT NOT NULL, -- rises with each of the account's transcripts
    size       BIGINT NOT NULL, -- of the header and all records, in bytes
    header     BYTEA NOT NULL,
    PRIMARY KEY (account, session_id),
    UNIQUE (account, position)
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
