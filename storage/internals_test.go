package storage

// These let the tests outside the package forge values with sound checksums, and replay a seed.
var (
	Seal     = seal
	Checksum = checksum
)

func Unseal(value string) ([]byte, error) { return unseal(value, maxPayload) }

func (lib *Library) SetWriter(n int) { lib.clock.writer = base32(uint64(n), writerDigits) }
