-- +goose Up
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

-- What Stripe has said against a payment. It is kept even when no purchase has that payment yet.
CREATE TABLE payment_claims (
    payment TEXT NOT NULL,
    id      TEXT NOT NULL,
    kind    TEXT NOT NULL,
    cents   BIGINT NOT NULL,
    stage   BIGINT NOT NULL,
    PRIMARY KEY (payment, id)
);
