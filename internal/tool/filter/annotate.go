package filter

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/robots/robots/internal/read/records"
	"github.com/robots/robots/internal/verdict/index"
)

// An annotation is the row that stands for one record.
type annotation struct {
	// id is JSON, and storedID is the same as an input of Parquet has it.
	id       string
	storedID []byte
	url      string
	index.Row
}

// annotate adds a record's row to the batch.
func (w *worker) annotate(r *records.Record, row index.Row) {
	a := annotation{id: strings.ToValidUTF8(r.ID, "\ufffd"), url: r.URL, Row: row}
	w.hasIDs = w.hasIDs || a.id != ""
	if w.annotationFile == nil {
		w.kept = a.appendJSON(w.kept)
		return
	}
	// The memory of the block and of the worker is used again before the rows are written.
	a.id, a.url, a.Agents = strings.Clone(a.id), strings.Clone(a.url), slices.Clone(a.Agents)
	a.Origin = a.Origin.Clone()
	if w.kind == records.Parquet {
		a.storedID = r.Raw
	}
	w.annotations = append(w.annotations, a)
}

func (a *annotation) appendJSON(line []byte) []byte {
	add := func(texts ...string) {
		for _, text := range texts {
			line = append(line, text...)
		}
	}
	id := cmp.Or(a.id, "null")
	// Python writes NaN for a number that is missing, and few other programs read that.
	if id[0] != '"' && !json.Valid([]byte(id)) {
		id = "null"
	}
	add(`{"id":`, id, `,"url":`, records.Quote(a.url), `,"kept":`, strconv.FormatBool(a.Kept))
	add(`,"reason":"`, string(a.Reason), `","agents":[`)
	for i, agent := range a.Agents {
		if i > 0 {
			add(",")
		}
		add(records.Quote(agent))
	}
	add(`],"basis":"`, a.Basis.String(), `","origin":`, records.Quote(a.OriginText()), `,"sha256":"`, a.Digest())
	if a.FetchedAt.IsZero() {
		return append(line, `","fetched_at":null}`+"\n"...)
	}
	add(`","fetched_at":"`)
	line = a.FetchedAt.UTC().Truncate(time.Microsecond).AppendFormat(line, time.RFC3339Nano)
	return append(line, `"}`+"\n"...)
}
