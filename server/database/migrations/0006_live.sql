-- +goose Up
CREATE TABLE live_channels (
    account     TEXT NOT NULL,
    slug        TEXT NOT NULL,
    version     BIGINT NOT NULL UNIQUE,
    source_hash TEXT NOT NULL,
    content     BYTEA NOT NULL, -- the last push, as JSON
    PRIMARY KEY (account, slug)
);

-- The last version given out. It has one row, and never goes back when a channel is cleared.
CREATE TABLE live_version (version BIGINT NOT NULL);
INSERT INTO live_version (version) VALUES (0);
