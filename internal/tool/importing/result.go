package importing

import (
	"errors"
	"slices"
	"strings"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/output/words"
)

// A Result is the counts of an import.
type Result struct {
	// Answers are those for /robots.txt that were read. New is how many of them the archive lacked.
	Answers int `json:"answers"`
	New     int `json:"new"`
	// Waiting is the redirects and revisits that are no observation yet, in the whole archive.
	Waiting int `json:"waiting"`
	// Unreadable is the answers that were left out, as they are cut short or cannot be decoded.
	Unreadable int `json:"unreadable"`
	// Conflicts is the files that differ from another of the same origin and instant.
	Conflicts int `json:"conflicts"`

	WARCs    int `json:"warcs"`
	Records  int `json:"records"`
	Archives int `json:"archives"`
	// Files are named by host, and Skipped are the other files of folders.
	Files   int `json:"files"`
	Skipped int `json:"skipped"`
	Tables  int `json:"tables"`
	Rows    int `json:"rows"`
	// Fetched is the sites that were asked, of which Failed gave no word on their file. Fresh is the rows of
	// lists whose site had been seen lately, and Unasked the sites that this machine could not ask.
	Fetched int `json:"fetched"`
	Failed  int `json:"failed"`
	Fresh   int `json:"fresh"`
	Unasked int `json:"unasked"`
	Errors  int `json:"errors"`

	Warnings []string `json:"warnings"`
	// Notes say what was guessed, skipped or repaired.
	Notes []string `json:"notes"`
}

const mostExamples = 3

// examples counts things, and keeps the first few in alphabetical order, which is the same on every run.
type examples struct {
	n     int
	first []string
}

func (e *examples) add(example string) {
	e.n++
	if i, found := slices.BinarySearch(e.first, example); !found && i < mostExamples {
		e.first = slices.Insert(e.first, i, example)
		e.first = e.first[:min(len(e.first), mostExamples)]
	}
}

func (e examples) String() string {
	list := strings.Join(e.first, "; ")
	if more := e.n - len(e.first); more > 0 {
		list += "; and " + words.Number(more) + " more"
	}
	return list
}

func shorten(url string) string { return words.Shorten(url, 200) }

// sum completes the result, once the writer is flushed.
func (j *job) sum() error {
	err := j.archive.Read(func(tx *archive.Tx) error {
		var first []archive.Wait
		j.waiting.n, first = tx.Waiting(mostExamples)
		for _, wait := range first {
			j.waiting.first = append(j.waiting.first, wait.Origin+" needs "+shorten(wait.Need))
		}
		return nil
	})
	r, w := &j.result, j.writer
	r.Answers, r.New, r.Waiting = w.answers, w.news, j.waiting.n
	r.Unreadable, r.Conflicts, r.Skipped, r.Unasked = w.unreadable.n, w.conflicts.n, j.skipped.n, j.unasked.n
	r.Warnings, r.Notes = append(j.warnings(), j.doubts...), j.notes()
	for _, fault := range j.faults() {
		r.Errors++
		j.Fail(errors.New(fault))
	}
	return err
}
