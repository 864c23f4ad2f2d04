package urllist

import (
	"fmt"
	"slices"
	"strings"
)

// A sign says how surely a separator makes a table of a text.
type sign int

const (
	noSign        sign = iota
	inWords            // it parts a row of words, but gives no URL
	besideHeading      // it parts a known heading from others, but gives no URL
	inEveryURL         // every line holds it, but may still be one URL
	outsideURL         // it stands where no URL can hold it
	inHeader           // it parts a header of unknown headings, and most rows under it
	fitsHeader         // it also gives each row as many cells as that header
	oneHeading         // the header is one known heading, so this is no separator
	knownHeading       // it parts a known heading from others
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
	text.o = o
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
	case len(records) == 0 && len(header.cells) > 1 && isKnown:
		return besideHeading
	case len(records) == 0 && len(header.cells) > 1:
		return inWords
	case len(records) == 0:
		return noSign
	case isKnown && len(header.cells) > 1:
		return knownHeading
	case isKnown:
		return oneHeading
	case at >= 0 && !slices.ContainsFunc(records, isMisfit):
		return fitsHeader
	case at >= 0 && 2*len(parted) > len(records):
		return inHeader
	case len(parted) == 0:
		return noSign
	}
	line := strings.TrimSpace(strings.Split(head, "\n")[parted[0].line-1])
	isOneURL := looksLikeURL(line) && !strings.Contains(line, string(separator)+" ")
	misfits := 0
	if len(head) == window {
		misfits = 1 // the last line may be cut short
	}
	switch {
	case separator == '\t' || !isOneURL && len(records[0].cells) > 1: // one odd line makes no table of a list
		return outsideURL
	case len(records) > 1 && len(parted) >= len(records)-misfits:
		return inEveryURL
	}
	return noSign
}
