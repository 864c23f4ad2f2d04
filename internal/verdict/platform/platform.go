// Package platform knows the robots.txt that hosted platforms write: which lines are theirs, and where an
// owner changes the file.
package platform

import (
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/syntax"
)

// A Platform writes a robots.txt, or part of one.
type Platform struct {
	Name string
	// Where says where the file is changed. It is a clause in lower case, to follow a remedy after "; ".
	Where string

	// signs are texts in lower case, any of which marks the platform's file.
	signs []string
	// rules are the values of its Allow and Disallow lines, and agents the names in lower case that it always lists.
	rules, agents []string
	// banned is a crawler that it always blocks from the whole site.
	banned string
}

// A File is what is known of who wrote a robots.txt. The zero value is a file of no known platform.
type File struct {
	// Platform is nil unless one is known to write the file. Cloudflare's block may stand before any file.
	Platform *Platform
	stock    map[int]bool
	// The lines from managedFrom to managedTo are Cloudflare's.
	managedFrom, managedTo int
}

// Of recognises a file by its text.
func Of(doc *syntax.Document) File {
	var f File
	text := syntax.Fold(doc.Text)
	for _, p := range writers {
		if slices.ContainsFunc(p.signs, func(sign string) bool { return strings.Contains(text, sign) }) {
			f.Platform, f.stock = p, p.stockLines(doc)
			break
		}
	}
	if strings.Contains(text, managedBegins) {
		f.managedFrom, f.managedTo = managedLines(doc)
	}
	return f
}

// Stock reports whether the platform writes that line for every site, so that it is no doing of the owner's.
// A rule that a setting adds to block search engines is not stock.
func (f File) Stock(line int) bool { return f.stock[line] || f.isManaged(line) }

// Where says where a line is changed, or the file if line is 0. It is "" if that is not known.
func (f File) Where(line int) string {
	switch {
	case f.isManaged(line):
		return cloudflareWhere
	case f.Platform != nil:
		return f.Platform.Where
	}
	return ""
}

// Remedy adds to a remedy where the line is changed, if that is known.
func (f File) Remedy(remedy string, line int) string {
	where := f.Where(line)
	if remedy == "" || where == "" {
		return remedy + where
	}
	return remedy + "; " + where
}

func (f File) isManaged(line int) bool {
	return line > 0 && f.managedFrom <= line && line <= f.managedTo
}

const (
	managedBegins = "# begin cloudflare managed content"
	managedEnds   = "# end cloudflare managed content"
)

func managedLines(doc *syntax.Document) (from, to int) {
	for n := 1; n <= len(doc.Lines); n++ {
		switch text := syntax.Fold(doc.Written(n)); {
		case text == managedBegins:
			from = n
		case text == managedEnds && from > 0:
			return from, n
		}
	}
	return 0, 0
}

var shopNumber = regexp.MustCompile(`^/\d+/`)

func (p *Platform) stockLines(doc *syntax.Document) map[int]bool {
	stock := map[int]bool{}
	var group []string
	hasRules := false
	for i, line := range doc.Lines {
		value := doc.Slice(line.Value)
		switch line.Field {
		case syntax.UserAgent:
			if hasRules {
				group, hasRules = nil, false
			}
			group = append(group, syntax.Fold(value))
			stock[i+1] = slices.Contains(p.agents, syntax.Fold(value))
		case syntax.Allow, syntax.Disallow:
			hasRules = true
			isBan := value == "/" && len(group) == 1 && group[0] == p.banned
			stock[i+1] = isBan || slices.Contains(p.rules, shopNumber.ReplaceAllString(value, "/0/"))
		case syntax.CrawlDelay:
			hasRules = true
			stock[i+1] = len(group) == 1 && group[0] != "*" && slices.Contains(p.agents, group[0])
		}
	}
	return stock
}
