package show

import (
	"iter"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// A Row is what one file means to one crawler. All but its Summary is only for a file from an archive.
type Row struct {
	Origin string `json:"origin,omitempty"`
	verdict.Summary
	// Reason is set if the server's answer decides, and not a file.
	Reason dialect.Reason `json:"reason,omitempty"`
	*verdict.Copy
	verdict.Sight
}

// Known returns as much of the row as can be told.
func (r Row) Known() any {
	if r.Unseen == "" {
		return r
	}
	return struct {
		Origin string         `json:"origin"`
		Agent  string         `json:"agent"`
		Reason dialect.Reason `json:"reason"`
		verdict.Sight
	}{r.Origin, r.Agent, dialect.Unseen, r.Sight}
}

// A CountedRow has a PageCount if pages were given.
type CountedRow struct {
	Row
	*PageCount
}

// A PageCount is the part of a row that counts the site's pages.
type PageCount struct {
	Pages        int `json:"pages"`
	PagesBlocked int `json:"pages_blocked"`
}

// rowsOf yields a row for each member, in order.
func rowsOf(origin string, site verdict.Site, members []crawlers.Crawler) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		i, sight := 0, site.Sight()
		for summary := range site.Summaries(members) {
			row := Row{Origin: origin, Summary: summary, Copy: site.Copy, Sight: sight}
			if outcome := site.Outcome(members[i]); outcome != dialect.Obey && origin != "" {
				row.Reason = outcome.Decision().Reason
			}
			if !yield(row) {
				return
			}
			i++
		}
	}
}

func (r Request) rows(members []crawlers.Crawler) iter.Seq[CountedRow] {
	return func(yield func(CountedRow) bool) {
		i, counts := 0, map[string]*PageCount{}
		for row := range rowsOf(r.Origin, r.Site, members) {
			key := r.Site.File().Key(members[i])
			if r.Pages != nil && counts[key] == nil {
				counts[key] = &PageCount{len(r.Pages), r.Site.Judge(members[i]).BlockedPages(r.Pages).Part.URLs}
			}
			if !yield(CountedRow{row, counts[key]}) {
				return
			}
			i++
		}
	}
}
