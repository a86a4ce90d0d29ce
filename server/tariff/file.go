package tariff

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileBytes = 1 << 20
	fileExample  = `{"models": [{"id": "maker/model", "inputUSD": 0.3, "outputUSD": 1.2}]}`
)

var modelID = regexp.MustCompile(`^[!-~]{1,200}$`)

// Load gives the built-in tariff with the models of the operator's file, if there is one.
func Load(file string) (*Tariff, error) {
	if file == "" {
		return BuiltIn(), nil
	}
	opened, err := os.Open(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the tariff: %w", err)
	}
	defer opened.Close()
	models, err := readModels(opened)
	if err != nil {
		return nil, fmt.Errorf("cannot use the tariff %s: %w", file, err)
	}
	return BuiltIn().With(models...), nil
}

func readModels(r io.Reader) ([]Model, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxFileBytes {
		return nil, errors.New("it is over the limit of 1 MiB")
	}
	file := struct {
		Schema int
		Models []Model
	}{Schema: 1}
	err = json.Unmarshal(text, &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("it is not JSON, at line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	if err != nil {
		return nil, fmt.Errorf("it is not JSON like %s: %w", fileExample, err)
	}
	if file.Schema != 1 {
		return nil, fmt.Errorf("it has schema %d, and this version reads schema 1", file.Schema)
	}
	if len(file.Models) == 0 {
		return nil, fmt.Errorf("it lists no models; write them like %s", fileExample)
	}
	return file.Models, check(file.Models)
}

func check(models []Model) error {
	seen := map[string]bool{}
	for i, m := range models {
		switch {
		case !modelID.MatchString(m.ID):
			return fmt.Errorf("model %d needs an id of up to 200 ASCII characters, without spaces", i+1)
		case seen[m.ID]:
			return fmt.Errorf("%s is listed twice", m.ID)
		case min(m.InputUSD, m.OutputUSD) < 0.001 || max(m.InputUSD, m.OutputUSD) > maxPriceUSD:
			// The floor also catches prices given per token, as OpenRouter lists them.
			return fmt.Errorf("%s needs inputUSD and outputUSD, each from 0.001 to %d dollars per million tokens", m.ID, maxPriceUSD)
		}
		seen[m.ID] = true
	}
	return nil
}
