package transcript

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// Line is a header or a record as it is sent, with its newline.
func Line[T Header | Record](value T) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // neither type has a field that can fail
	return line.Bytes()
}

// Parse checks an upload, and redacts what it gives back.
func Parse(upload []byte) (header Header, records []Record, err error) {
	body, whole := bytes.CutSuffix(bytes.TrimPrefix(upload, []byte("\uFEFF")), []byte("\n"))
	if !whole {
		return header, nil, errors.New("the upload does not end with a newline, so it may be cut off")
	}
	lines := bytes.SplitN(bytes.TrimSpace(body), []byte("\n"), MaxRecords+2)
	if len(lines) < 2 || len(lines) > MaxRecords+1 {
		return header, nil, fmt.Errorf("an upload is a header and 1 to %d records, each on one line", MaxRecords)
	}
	if err := parseLine(lines[0], &header); err != nil {
		return header, nil, fmt.Errorf("line 1: %w", err)
	}
	header.Metadata.Title = Redact(header.Metadata.Title)
	records = make([]Record, len(lines)-1)
	for i := range records {
		record := &records[i]
		if err := parseLine(lines[i+1], record); err != nil {
			return header, nil, fmt.Errorf("line %d: %w", i+2, err)
		}
		if i > 0 && record.Seq <= records[i-1].Seq {
			return header, nil, fmt.Errorf("line %d: seq must rise", i+2)
		}
		for _, text := range []*string{&record.Text, &record.Model, &record.Backend, &record.Medium, &record.Status} {
			*text = Redact(*text)
		}
	}
	return header, records, nil
}

func parseLine(line []byte, into interface{ check() error }) error {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if len(bytes.TrimSpace(line[decoder.InputOffset():])) > 0 {
		return errors.New("something follows the object")
	}
	return into.check()
}
