package storage

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/json"
	"errors"
	"hash/crc32"
	"io"
	"strings"
	"sync"
)

// Every stored value is an envelope: "1:", a checksum of the body, ":", and the body, which is the
// payload deflated and in base64. It is all ASCII, because WebKit charges double for wider text.
const (
	formatPrefix   = "1:"
	checksumDigits = 7
	headerLength   = len(formatPrefix) + checksumDigits + len(":")
	// maxPayload bounds decompression. It is some ten times what a full localStorage inflates to.
	maxPayload = 256 << 20
)

var errTooLarge = errors.New("it holds more than 256 MiB of text")

// A flate.Writer is about a megabyte, too much to allocate for each save.
var deflaters = sync.Pool{New: func() any {
	writer, _ := flate.NewWriter(nil, flate.DefaultCompression) // fails only on a bad level
	return writer
}}

func checksum(data []byte) string {
	return base32(uint64(crc32.ChecksumIEEE(data)), checksumDigits)
}

func seal(payload []byte) string {
	var deflated bytes.Buffer
	writer := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(writer)
	writer.Reset(&deflated)
	_, _ = writer.Write(payload) // a bytes.Buffer does not fail
	_ = writer.Close()
	body := base64.RawStdEncoding.AppendEncode(nil, deflated.Bytes())
	return formatPrefix + checksum(body) + ":" + string(body)
}

// intact reports whether value is an envelope of this format with the right checksum.
func intact(value string) bool {
	return len(value) >= headerLength &&
		value[:headerLength] == formatPrefix+checksum([]byte(value[headerLength:]))+":"
}

// unseal returns the payload. With ErrDamaged it returns what it could inflate, which may be wrong.
func unseal(value string, limit int) ([]byte, error) {
	if len(value) < headerLength || !strings.HasPrefix(value, formatPrefix) {
		return nil, ErrDamaged
	}
	deflated, _ := base64.RawStdEncoding.DecodeString(value[headerLength:]) // the checksum judges
	inflate := func(to io.Writer) (int64, error) {
		return io.Copy(to, io.LimitReader(flate.NewReader(bytes.NewReader(deflated)), int64(limit)+1))
	}
	// Deflate shrinks at most 1,032 times. What might not fit is measured before memory is spent on it.
	if len(deflated) > limit/1032 {
		if size, _ := inflate(io.Discard); size > int64(limit) {
			return nil, errTooLarge
		}
	}
	var payload bytes.Buffer
	if _, err := inflate(&payload); err != nil || !intact(value) {
		return payload.Bytes(), ErrDamaged
	}
	return payload.Bytes(), nil
}

// encodeJSON is for this package's own types, which always encode. The text ends in a newline.
func encodeJSON(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return text.Bytes()
}
