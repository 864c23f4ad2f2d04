package importing

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/robots/robots/internal/output/words"
)

// A remark is something that an import counts as it goes, and tells once at its end.
// Its text takes the count, with its noun, and then the examples.
type remark struct{ noun, text string }

// These are faults.
var (
	damagedRecord = &remark{"record", "left out %s whose WARC-Block-Digest shows damage: %v"}
	faultyRecord  = &remark{"faulty record", "left out %s, and went on at the next gzip member: %v"}
	faultyRow     = &remark{"row", "left out %s that cannot be read: %v"}
	unaskedSite   = &remark{"site", "nothing is archived for %s, since the fault may lie with this machine, " +
		"its DNS or its network. The same command asks again, and a lower --parallel may help: %v"}
)

// These are warnings.
var (
	waitingAnswer = &remark{"answer", "no verdict can come from %s yet, " +
		"until the WARC that a revisit leads to, or a redirect within 24 hours, is imported. " +
		"If that is a web page it may never come: Common Crawl has stored none with its robots.txt files since " +
		"CC-MAIN-2021-31. import --fetch asks the sites themselves: %v"}
	unreadableAnswer = &remark{"answer", "left out %s that cannot be read whole: %v"}
	conflictingFile  = &remark{"file", "a refusal may be lost: an origin has one file at an instant, so %s lost out " +
		"to another of the same time, which has more refusing lines: %v. " +
		"Import each with its own time, by --at or --time-field"}
	uncopiedPipe = &remark{"pipe", "redirects may be left waiting, since %s " +
		"could not be kept whole to be read again: %v. Import from a file"}
	nullRow = &remark{"row", "left out %s with a null body, which may be a failed fetch: %v. " +
		"If it means that the site has no file, give --null-body no-file"}
)

// These are notes.
var (
	skippedFile = &remark{"file", "Skipped %s not named by host: %v."}
	emptyRow    = &remark{"row", "Took the empty body of %s for an empty file, which allows everything: %v."}
	failedSite  = &remark{"site", "Archived an outage or a challenge for %s: %v."}
	freshRow    = &remark{"row", "Passed over %s whose site was seen within --max-age: %v. " +
		"To ask again, give --max-age 0s."}
)

const mostExamples = 3

// remarks counts each remark, and keeps its first few examples in alphabetical order, which is the same on every run.
type remarks struct {
	// mu lets calls of add overlap. The maps are read only once those have ended.
	mu       sync.Mutex
	counts   map[*remark]int
	examples map[*remark][]string
}

// add returns the count so far.
func (r *remarks) add(kind *remark, example string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	first := r.examples[kind]
	if i, found := slices.BinarySearch(first, example); !found && i < mostExamples {
		r.examples[kind] = slices.Insert(first[:min(len(first), mostExamples-1)], i, example)
	}
	r.counts[kind]++
	return r.counts[kind]
}

// say has a sentence for each of the kinds that there was any of.
func (r *remarks) say(kinds ...*remark) []string {
	said := []string{}
	for _, kind := range kinds {
		n, list := r.counts[kind], strings.Join(r.examples[kind], "; ")
		if more := n - len(r.examples[kind]); more > 0 {
			list += "; and " + words.Number(more) + " more"
		}
		if n > 0 {
			said = append(said, fmt.Sprintf(kind.text, words.Count(n, kind.noun), list))
		}
	}
	return said
}

func shorten(url string) string { return words.Shorten(url, 200) }
