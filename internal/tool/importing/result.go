package importing

import (
	"errors"
	"fmt"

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

// Summary says what was imported, in a sentence.
func (r Result) Summary() string {
	var from []string
	if r.WARCs > 0 {
		from = append(from, words.Count(r.WARCs, "WARC file")+" of "+words.Count(r.Records, "record"))
	}
	if r.Files > 0 {
		from = append(from, words.Count(r.Files, "file")+" named by host")
	}
	if r.Archives > 0 {
		from = append(from, words.Count(r.Archives, "archive"))
	}
	if r.Tables > 0 {
		from = append(from, words.Count(r.Tables, "table")+" of "+words.Count(r.Rows, "row"))
	}
	if r.Fetched+r.Fresh > 0 {
		from = append(from, words.Count(r.Fetched, "site")+" asked")
	}
	if from == nil {
		return "Imported nothing."
	}
	return fmt.Sprintf("Read %s for /robots.txt, %s new, from %s.",
		words.Count(r.Answers, "answer"), words.Number(r.New), words.List(from, len(from)))
}

// sum completes the result, once the writer is flushed.
func (j *job) sum() error {
	r, counts := &j.result, j.remarks.counts
	err := j.archive.Read(func(tx *archive.Tx) error {
		n, first := tx.Waiting(mostExamples)
		for _, wait := range first {
			j.remarks.add(waitingAnswer, wait.Origin+" needs "+shorten(wait.Need))
		}
		counts[waitingAnswer] = n
		return nil
	})
	r.Answers, r.New, r.Waiting = j.writer.answers, j.writer.news, counts[waitingAnswer]
	r.Unreadable, r.Conflicts, r.Skipped = counts[unreadableAnswer], counts[conflictingFile], counts[skippedFile]
	r.Failed, r.Fresh, r.Unasked = counts[failedSite], counts[freshRow], counts[unaskedSite]
	for _, fault := range j.remarks.say(damagedRecord, faultyRecord, faultyRow, unaskedSite) {
		r.Errors++
		j.Fail(errors.New(fault))
	}
	r.Warnings = j.remarks.say(waitingAnswer, unreadableAnswer, conflictingFile, uncopiedPipe, nullRow)
	r.Warnings = append(r.Warnings, j.doubts...)
	r.Notes = j.remarks.say(skippedFile, emptyRow, failedSite, freshRow)
	if n := j.archive.Repaired(); n > 0 {
		r.Notes = append(r.Notes, "Repaired "+words.Count(n, "damaged file")+" in the archive.")
	}
	if r.Files+r.Rows > 0 {
		r.Notes = append(r.Notes, j.guesses())
	}
	return err
}

func (r Request) guesses() string {
	text := "It is a guess that each file was served with status 200"
	if r.Scheme == "" {
		text += ", over https if no scheme is named (--scheme)"
	}
	if r.At.IsZero() && r.Table.TimeField == "" {
		text += ", when its source was last modified (--at, or a table's --time-field)"
	}
	return text + "."
}
