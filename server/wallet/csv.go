package wallet

import (
	"encoding/csv"
	"net/http"
	"strconv"
	"strings"

	"github.com/aesthetic-computer/aesel/server/api"
)

var csvHeader = []string{"id", "at", "kind", "amount", "free", "purchased", "hold", "model", "inputTokens", "outputTokens", "turn", "tariffVersion", "reference"}

func (w *Wallet) serveCSV(rw http.ResponseWriter, r *http.Request, caller api.Caller) error {
	var out *csv.Writer
	err := w.eachPage(r.Context(), caller.Account, func(entries []Entry) error {
		rows := make([][]string, 0, len(entries)+1)
		if out == nil {
			rw.Header().Set("Content-Type", "text/csv; charset=utf-8")
			rw.Header().Set("Content-Disposition", `attachment; filename="braincells.csv"`)
			rw.Header().Set("Cache-Control", "no-store")
			out = csv.NewWriter(rw)
			out.UseCRLF = true
			rows = append(rows, csvHeader)
		}
		for _, e := range entries {
			rows = append(rows, e.csvRow())
		}
		return out.WriteAll(rows)
	})
	if err != nil && out != nil {
		panic(http.ErrAbortHandler) // break the download, or part of a statement would pass for all of it
	}
	return err
}

func (e Entry) csvRow() []string {
	number := func(n int64) string { return strconv.FormatInt(n, 10) }
	return []string{e.ID, e.At, string(e.Kind), number(e.Amount), number(e.Free), number(e.Purchased), e.Hold,
		asText(e.Model), number(e.InputTokens), number(e.OutputTokens), asText(e.Turn), e.TariffVersion, asText(e.Reference)}
}

// asText keeps a spreadsheet from running a cell as a formula. Where the list separator is a
// semicolon, one inside the text starts a new cell too.
func asText(text string) string {
	cells := strings.Split(text, ";")
	for i, cell := range cells {
		if start := strings.TrimLeft(cell, ` "`); start != "" && strings.ContainsAny(start[:1], "=+-@") {
			cells[i] = "'" + cell
		}
	}
	return strings.Join(cells, ";")
}
