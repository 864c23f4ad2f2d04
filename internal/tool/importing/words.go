package importing

import (
	"fmt"
	"strings"

	"github.com/robots/robots/internal/output/words"
)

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

// A remark is made only of what there is any of. Its text takes the count, with its noun, and then the examples.
type remark struct {
	of         examples
	noun, text string
}

func say(remarks ...remark) []string {
	said := []string{}
	for _, r := range remarks {
		if r.of.n > 0 {
			said = append(said, fmt.Sprintf(r.text, words.Count(r.of.n, r.noun), r.of))
		}
	}
	return said
}

func (j *job) faults() []string {
	return say(
		remark{j.writer.damaged, "record", "left out %s whose WARC-Block-Digest shows damage: %v"},
		remark{j.faultyRecords, "faulty record", "left out %s, and went on at the next gzip member: %v"},
		remark{j.faultyRows, "row", "left out %s that cannot be read: %v"},
		remark{j.unasked, "site", "nothing is archived for %s, since the fault may lie with this machine, its DNS or " +
			"its network. The same command asks again, and a lower --parallel may help: %v"},
	)
}

func (j *job) warnings() []string {
	return say(
		remark{j.waiting, "answer", "no verdict can come from %s yet, " +
			"until the WARC that a revisit leads to, or a redirect within 24 hours, is imported. " +
			"If that is a web page it may never come: Common Crawl has stored none with its robots.txt files since " +
			"CC-MAIN-2021-31. import --fetch asks the sites themselves: %v"},
		remark{j.writer.unreadable, "answer", "left out %s that cannot be read whole: %v"},
		remark{j.writer.conflicts, "file", "an origin has one file at an instant, so %s lost out " +
			"to another of the same time: %v. The one with more refusing lines was kept. " +
			"To keep both, give each its time, by --at or --time-field"},
		remark{j.uncopied, "pipe", "redirects may be left waiting, since %s " +
			"could not be kept whole to be read again: %v. Import from a file"},
		remark{j.nullRows, "row", "left out %s with a null body, which may be a failed fetch: %v. " +
			"If it means that the site has no file, give --null-body no-file"},
	)
}

func (j *job) notes() []string {
	r := &j.result
	notes := say(
		remark{j.skipped, "file", "Skipped %s not named by host: %v."},
		remark{j.emptyRows, "row", "Took the empty body of %s for an empty file, which allows everything: %v."},
	)
	count := func(n int, noun, text string) {
		if n > 0 {
			notes = append(notes, fmt.Sprintf(text, words.Count(n, noun)))
		}
	}
	count(j.archive.Repaired(), "damaged file", "Repaired %s in the archive.")
	count(r.Failed, "site", "Archived an outage or a challenge for %s.")
	count(r.Fresh, "row", "Passed over %s whose site was seen within --max-age. To ask again, give --max-age 0s.")
	if r.Files+r.Rows == 0 {
		return notes
	}
	guesses := []string{"with status 200"}
	if j.Scheme == "" {
		guesses = append(guesses, "over https if no scheme is named (--scheme)")
	}
	if j.At.IsZero() && j.Table.TimeField == "" {
		guesses = append(guesses, "when its source was last modified (--at, or a table's --time-field)")
	}
	return append(notes, "It is a guess that each file was served "+strings.Join(guesses, ", ")+".")
}
