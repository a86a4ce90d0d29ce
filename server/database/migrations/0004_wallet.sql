-- +goose Up
CREATE TABLE tariffs (
    version    TEXT PRIMARY KEY,
    first_used BIGINT NOT NULL,
    models     TEXT NOT NULL
);
