package filter

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/date"
	"github.com/robots/robots/internal/read/parquetfile"
	"github.com/robots/robots/internal/read/records"
	"github.com/robots/robots/internal/verdict/index"
)

// A batch is the outcome of one block of records, or of some rows of Parquet.
type batch struct {
	subtotal
	// kept and rejected are ready to be written.
	kept, rejected []byte
	unended        bool
	// memory can be used again once they are.
	memory []byte
	// rowGroup stands in for kept if that is Parquet, and annotations do if those are.
	rowGroup    *parquetfile.Copy
	annotations []annotation
	hasIDs      bool
	faults      []error
}

// A worker judges records of one input, a round at a time, into a batch.
type worker struct {
	*job
	*batch
	name string
	kind records.Kind

	// The memory of these is used again for each round.
	records []records.Record
	judger  index.Judge
	queries [roundSize]index.Query
	line    bytes.Buffer
}

// roundSize is how many records are judged together.
const roundSize = index.RoundSize

var workers = sync.Pool{New: func() any { return &worker{records: make([]records.Record, 0, roundSize)} }}

// judge fills a batch from the rounds of records that take appends, until it has none.
// If records are written, keep is called with each that passes, and may overwrite that one and those before it.
func (j *job) judge(
	name string, kind records.Kind, b *batch, take func([]records.Record) []records.Record, keep func(*records.Record),
) error {
	w := workers.Get().(*worker)
	defer w.release()
	w.job, w.batch, w.name, w.kind = j, b, name, kind
	b.Tally = newTally(len(j.crawlers))
	for w.records = take(w.records[:0]); len(w.records) > 0; w.records = take(w.records[:0]) {
		if err := w.judgeRound(keep); err != nil {
			return err
		}
	}
	b.unended = isUnended(b.kept)
	b.kept, b.rejected = j.out.kept.pack(b.kept), j.out.rejected.pack(b.rejected)
	return nil
}

func (w *worker) release() {
	clear(w.records[:cap(w.records)])
	clear(w.queries[:])
	w.job, w.batch = nil, nil
	workers.Put(w)
}

func (w *worker) judgeRound(keep func(*records.Record)) error {
	// Each record that can be read gets the next query.
	n, queries := 0, w.queries[:]
	for i := range w.records {
		r := &w.records[i]
		if r.Err == nil {
			r.Err = w.fillQuery(r, &queries[n])
		}
		if r.Err == nil {
			n++
		}
	}
	if err := w.judger.Judge(w.source, queries[:n]); err != nil {
		return err
	}
	writesRecords := w.writesRecords()
	for i := range w.records {
		r, row := &w.records[i], index.Row{Reason: index.Unreadable}
		one := w.weigh(r)
		w.Tally.add(allRecords, one)
		if r.Err != nil {
			w.countUnreadable(r, one)
		} else {
			row = w.judger.Row(&queries[0], w.labels, w.KeepUnknown)
			w.count(r, &queries[0], &row, one)
			queries = queries[1:]
		}
		if w.Annotate {
			w.annotate(r, row)
		} else if row.Kept && writesRecords {
			keep(r)
		}
	}
	return nil
}

func (w *worker) count(r *records.Record, q *index.Query, row *index.Row, one amount) {
	w.Tally.add(basisHeading(row.Basis), one)
	if row.Kept {
		w.Tally.add(keptRecords, one)
	}
	switch {
	case row.Basis == index.None:
		w.countUnknown(r, q, one)
	case !row.Kept:
		w.countRejected(r, q, one)
	case q.Doubtful:
		w.Tally.add(doubtfulRecords, one)
		w.noteMissing(q)
	}
}

// heaviest keeps every sum finite, as JSON needs it.
const heaviest = 1e18

// weigh must come before the record is kept, which moves the text that it points into.
func (w *worker) weigh(r *records.Record) amount {
	one := amount{Records: 1}
	if w.Fields.Weight == "" {
		return one
	}
	weight, err := strconv.ParseFloat(strings.TrimSpace(r.Weight), 64)
	if err == nil && weight >= 0 && weight <= heaviest {
		one.Weight = weight
	} else {
		w.Tally.add(unweighedRecords, one)
	}
	return one
}

func (w *worker) fillQuery(r *records.Record, q *index.Query) (err error) {
	*q = index.Query{}
	q.URL, err = index.ParseURL(r.URL)
	if err != nil || w.Fields.Time == "" {
		return err
	}
	if q.At, err = date.Stamp(r.Time); err != nil {
		return fmt.Errorf("its time %q is %w", words.Shorten(r.Time, 80), err)
	}
	q.At = date.ToEndOfSecond(q.At)
	return nil
}

func (w *worker) countUnreadable(r *records.Record, one amount) {
	w.Tally.add(unreadableRecords, one)
	place := ":"
	if w.kind == records.Parquet {
		place = ": row "
	}
	w.faults = append(w.faults, fmt.Errorf("%s%s%d: %w", w.name, place, r.Line, r.Err))
	w.writeRejection(r, Rejection{Reason: index.Unreadable, Error: r.Err.Error()})
}

func (w *worker) countUnknown(r *records.Record, q *index.Query, one amount) {
	w.Tally.add(unknownRecords, one)
	if q.Gap == index.Unseen {
		w.Tally.add(unseenRecords, one)
	}
	if q.Gap == index.TooEarly {
		w.Tally.add(tooEarlyRecords, one)
	} else {
		w.noteMissing(q)
	}
	if !w.KeepUnknown {
		w.writeRejection(r, Rejection{Reason: q.Refusals[0].Reason})
	}
}

func (w *worker) countRejected(r *records.Record, q *index.Query, one amount) {
	first := &q.Refusals[0]
	w.Tally.add(rejectedRecords, one)
	w.Tally.add(reasonHeading(first.Reason), one)
	w.Lost = append(w.Lost, originLoss{q.URL.Origin.Clone(), one})
	for _, refusal := range q.Refusals {
		for _, crawler := range refusal.Crawlers {
			w.Tally.add(crawlerHeading(crawler, refusal.Reason), one)
		}
	}
	if w.out.rejected != nil {
		w.writeRejection(r, Rejection{
			Agent: w.labels[first.Crawlers[0]], Reason: first.Reason, SHA256: new(q.Evidence()).Digest(),
			Line: first.Line, Pattern: first.Pattern, Source: first.Source,
		})
	}
}

// noteMissing lists the origin as one to be fetched.
func (w *worker) noteMissing(q *index.Query) {
	if len(w.Missing) == 0 || w.Missing[len(w.Missing)-1] != q.URL.Origin {
		w.Missing = append(w.Missing, q.URL.Origin.Clone())
	}
}
