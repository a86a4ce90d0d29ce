package wallet

import "github.com/aesthetic-computer/aesel/server/database"

// Reconnect ends an outage that a test made by closing the database.
func (w *Wallet) Reconnect(db *database.DB) {
	w.config.DB = db
	w.batcher = database.NewBatcher(db, w.applyBatch)
}
