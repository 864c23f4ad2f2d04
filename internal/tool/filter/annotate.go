package filter

import (
	"cmp"
	"encoding/json"
	"os"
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

// writesRecords is false if the records need only be judged.
func (j *job) writesRecords() bool { return !j.Annotate && j.Outputs.Kept != os.DevNull }

func (j *job) annotatesInParquet() bool { return j.Annotate && isNamedParquet(j.out.kept.name) }

// answersLive reports whether the writer of an input may be waiting for the rows of what it has written.
func (j *job) answersLive(name string) bool {
	info, err := os.Stat(name)
	isFile := j.sideBySide > 0 || err == nil && info.Mode().IsRegular()
	return j.Annotate && !isFile && j.out.kept.compress == nil && !j.annotatesInParquet()
}

// annotate adds to the batch a row for each record of the round that was just judged.
func (w *worker) annotate() {
	if !w.Annotate {
		return
	}
	inParquet := w.annotatesInParquet()
	for i, judgement := range w.judgements {
		r := &w.records[i]
		a := annotation{id: strings.ToValidUTF8(r.ID, "\ufffd"), url: r.URL, Row: judgement}
		w.hasIDs = w.hasIDs || a.id != ""
		if !inParquet {
			w.kept = a.appendJSON(w.kept)
			continue
		}
		// The memory of the block and of the worker is used again before the rows are written.
		a.id, a.url, a.Agents = strings.Clone(a.id), strings.Clone(a.url), slices.Clone(a.Agents)
		a.Origin = a.Origin.Clone()
		if w.kind == records.Parquet {
			a.storedID = r.Raw
		}
		w.annotations = append(w.annotations, a)
	}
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

// gatherAnnotations sends on the rows of a batch. Those of JSON have been written, but may lie in a buffer.
func (j *job) gatherAnnotations(b *batch) error {
	if !j.Annotate {
		return nil
	}
	isFirst := b.Tally.records() > 0 && b.Tally.records() == j.totals.tally.records()
	if isFirst && !b.hasIDs && j.Fields.ID != "" && j.Fields.ID != records.UsualID {
		j.Warn("the first records have no field " + strconv.Quote(j.Fields.ID) + ", so their id is null")
	}
	if j.annotatesInParquet() {
		return j.footer.annotations.write(b.annotations)
	}
	if j.out.streamOf(cmp.Or(j.Outputs.Kept, "-")) == j.out.Stdout.Printer {
		return j.out.Stdout.Flush()
	}
	return nil
}
