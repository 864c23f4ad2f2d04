package urllist

import (
	"fmt"
	"slices"
	"strings"
)

// A sign says how surely a separator makes a table of a text.
type sign int

const (
	noSign       sign = iota
	inEveryURL        // every line holds it, but may still be one URL
	inWords           // it parts a row of words, in a text without URLs
	outsideURL        // it stands where no URL can hold it
	inHeader          // it parts a header of unknown headings, and most rows under it
	fitsHeader        // it also gives each row as many cells as that header
	oneHeading        // the header is one known heading, so this is no separator
	knownHeading      // it parts a known heading from others
)

// separatorOf tries each separator on the start of a text, and takes the first with the surest sign.
// 0 means one URL a line. Commas and semicolons are legal in URLs, so they count only on evidence.
func separatorOf(head string, o Options) rune {
	separator, best := rune(0), noSign
	for _, candidate := range "\t;,|" {
		if sign := signOf(candidate, head, o); sign > best {
			separator, best = candidate, sign
		}
	}
	wantsColumns := o.Weight != "" || o.Column != "" && !sameName(o.Column, "url")
	switch {
	case best == oneHeading:
		return 0
	case best == inEveryURL && !wantsColumns:
		o.Warn(fmt.Sprintf("every line holds a %q but there is no header, so each line is read as one URL; "+
			"if this is a table, set %s to 1", separator, o.named("column")))
		return 0
	}
	return separator
}

func signOf(separator rune, head string, o Options) sign {
	text := openCSV(strings.NewReader(head), separator)
	text.sites = o.Sites
	rows := text.sample(o)
	at := findHeader(rows, o)
	var header row
	if at >= 0 {
		header = rows[at]
	}
	isKnown := header.count(o.namesURLs) > 0 || o.hasGivenHeading(header)
	records := slices.DeleteFunc(rows[at+1:], func(r row) bool { return !r.holdsURL() })
	parted := slices.DeleteFunc(slices.Clone(records), func(r row) bool { return len(r.cells) == 1 })
	isMisfit := func(r row) bool { return len(r.cells) != len(header.cells) }
	switch {
	case isKnown && len(header.cells) > 1:
		return knownHeading
	case isKnown:
		return oneHeading
	case at >= 0 && len(records) > 0 && !slices.ContainsFunc(records, isMisfit):
		return fitsHeader
	case at >= 0 && 2*len(parted) > len(records):
		return inHeader
	case at >= 0 && len(records) == 0:
		return inWords
	case len(parted) == 0:
		return noSign
	}
	line := strings.TrimSpace(strings.Split(head, "\n")[parted[0].line-1])
	isOneURL := looksLikeURL(line) && !strings.Contains(line, string(separator)+" ")
	switch {
	case separator == '\t' || !isOneURL:
		return outsideURL
	case len(records) > 1 && len(parted) >= len(records)-score(len(head) == window): // the last may be cut short
		return inEveryURL
	}
	return noSign
}
