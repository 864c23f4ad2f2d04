package filter

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/index"
)

// reasons are those for which a record can be rejected, in the order in which they are shown.
var reasons = [...]dialect.Reason{dialect.ByRule, index.ByUsage, dialect.Unreachable, dialect.Unavailable}

// An amount is some records, and the sum of their weights.
type amount struct {
	Records int64
	Weight  float64
}

func (a amount) plus(b amount) amount { return amount{a.Records + b.Records, a.Weight + b.Weight} }

// A tally has an amount for each of these headings. Most are described in Result.
type tally []amount

const (
	allRecords = iota
	keptRecords
	rejectedRecords
	unknownRecords
	unreadableRecords
	tooEarlyRecords
	unseenRecords
	doubtfulRecords
	unweighedRecords
	firstBasis
	firstReason = firstBasis + len(index.Bases)
	// firstCrawler starts a heading for each crawler with each reason.
	firstCrawler = firstReason + len(reasons)
)

func newTally(crawlers int) tally { return make(tally, firstCrawler+crawlers*len(reasons)) }

func basisHeading(basis index.Basis) int      { return firstBasis + int(basis) }
func reasonHeading(reason dialect.Reason) int { return firstReason + slices.Index(reasons[:], reason) }

func crawlerHeading(crawler int, reason dialect.Reason) int {
	return firstCrawler + crawler*len(reasons) + slices.Index(reasons[:], reason)
}

func (t tally) add(heading int, more amount) { t[heading] = t[heading].plus(more) }

// A subtotal is what a batch or a shard adds to the totals. That of a shard is saved as JSON.
type subtotal struct {
	Tally tally
	// Lost has the origins of rejected records, and Missing those that the archive has no usable answer for.
	Lost    []originLoss
	Missing []weburl.Origin
	// Rough is set once losses have been forgotten.
	Rough bool
}

type originLoss struct {
	weburl.Origin
	amount
}

const (
	// mostLosers is how many origins' losses are counted exactly. Past that, the lesser half is forgotten.
	mostLosers = 500_000
	// mostMissing is how many missing origins are remembered. Past that, one may be listed again.
	mostMissing = 2_000_000
	topOrigins  = 20
)

// totals sum the batches, or the shards.
type totals struct {
	tally   tally
	lost    map[weburl.Origin]amount
	rough   bool
	listed  map[uint64]struct{}
	missing int64
	// isShard has the missing origins kept in toSave.
	isShard bool
	toSave  []weburl.Origin
}

func newTotals(crawlers int) *totals {
	return &totals{tally: newTally(crawlers), lost: map[weburl.Origin]amount{}, listed: map[uint64]struct{}{}}
}

// add returns a line for each missing origin that is new.
func (t *totals) add(part subtotal) (missing []byte) {
	for heading, more := range part.Tally {
		t.tally.add(heading, more)
	}
	for _, loss := range part.Lost {
		t.lose(loss)
	}
	t.rough = t.rough || part.Rough
	return t.list(part.Missing)
}

func (t *totals) lose(loss originLoss) {
	t.lost[loss.Origin] = t.lost[loss.Origin].plus(loss.amount)
	if len(t.lost) <= mostLosers {
		return
	}
	byRecords := func(a, b amount) int { return cmp.Compare(a.Records, b.Records) }
	median := slices.SortedFunc(maps.Values(t.lost), byRecords)[len(t.lost)/2]
	maps.DeleteFunc(t.lost, func(_ weburl.Origin, a amount) bool { return a.Records <= median.Records })
	t.rough = true
}

var originSeed = maphash.MakeSeed()

func (t *totals) list(origins []weburl.Origin) (lines []byte) {
	if len(t.listed) > mostMissing {
		clear(t.listed)
	}
	for _, origin := range origins {
		key := maphash.Comparable(originSeed, origin)
		if _, listed := t.listed[key]; listed {
			continue
		}
		t.listed[key] = struct{}{}
		t.missing++
		lines = fmt.Appendln(lines, origin)
		if t.isShard {
			t.toSave = append(t.toSave, origin)
		}
	}
	return lines
}

// subtotal sorts the losses, since their order decides which are forgotten.
func (t *totals) subtotal() subtotal {
	part := subtotal{Tally: t.tally, Missing: t.toSave, Rough: t.rough}
	for origin, lost := range t.lost {
		part.Lost = append(part.Lost, originLoss{origin, lost})
	}
	slices.SortFunc(part.Lost, func(a, b originLoss) int {
		return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(a.Scheme, b.Scheme))
	})
	return part
}

// top returns the origins that lost most, worst first.
func (t *totals) top() []Loss {
	top := []Loss{}
	for origin, lost := range t.lost {
		if len(top) == topOrigins && lost.Records < top[topOrigins-1].Rejected {
			continue
		}
		loss := Loss{origin.String(), lost.Records, lost.Weight}
		at, _ := slices.BinarySearchFunc(top, loss, func(a, b Loss) int {
			return cmp.Or(cmp.Compare(b.Rejected, a.Rejected), cmp.Compare(a.Origin, b.Origin))
		})
		top = slices.Insert(top, at, loss)
		top = top[:min(len(top), topOrigins)]
	}
	return top
}

func (t tally) records() int64 { return t[allRecords].Records }

// judged counts the records that could be read, and whose site is known.
func (t tally) judged() int64 {
	return t.records() - t[unknownRecords].Records - t[unreadableRecords].Records
}
