package urllist

import "slices"

// findHeader returns the place of the header among the rows, or -1. It is the last row above the records
// that has a heading over their URLs: the one that the user gave, or else a known one, or else any word.
func findHeader(rows []row, o Options) int {
	first := firstRecord(rows, o)
	if given := max(slices.IndexFunc(rows, o.hasGivenHeading), lastIndex(rows[:first], o.hasGivenHeading)); given >= 0 {
		return given
	}
	if first == len(rows) {
		// Without URLs, the header serves only to name the columns in an error.
		if known := slices.IndexFunc(rows, func(r row) bool { return r.count(o.namesURLs) > 0 }); known >= 0 {
			return known
		}
		return slices.IndexFunc(rows, row.isAllWords)
	}
	above, record := rows[:first], rows[first]
	if known := lastIndex(above, func(r row) bool { return r.heads(record, o.namesURLs) }); known >= 0 {
		return known
	}
	if words := lastIndex(above, func(r row) bool { return r.isAllWords() && r.heads(record, isWord) }); words >= 0 {
		return words
	}
	// A header may have years among its headings.
	return lastIndex(above, func(r row) bool { return r.filled() > 1 && r.heads(record, isWord) })
}

// firstRecord returns the place of the first row with a URL, or len(rows). It passes over a title that
// has a URL of its own, as in "Site;https://example.com", if a header follows.
func firstRecord(rows []row, o Options) int {
	const titleRows = 20
	first := slices.IndexFunc(rows, row.holdsURL)
	if first < 0 {
		return len(rows)
	}
	start := 0
	for i, record := range rows[:min(len(rows), titleRows)] {
		if !record.holdsURL() {
			continue
		}
		isHeader := func(r row) bool {
			return r.heads(record, o.namesURLs) || i > first && r.afterGap && r.isAllWords() && r.filled() > 2
		}
		if slices.ContainsFunc(rows[start:i], isHeader) {
			return i
		}
		isLabelled := record.filled() == 2 && isWord(record.cell(0))
		// In a list of one column, a URL above the heading is one of the list.
		isLoneTitle := record.filled() == 1 && i == first && rows[len(rows)-1].filled() > 1
		if !isLabelled && !isLoneTitle {
			break
		}
		start = i + 1
	}
	return first
}

// heads reports whether r has a heading over a URL of the record.
func (r row) heads(record row, isHeading func(cell string) bool) bool {
	for column := range r.cells {
		if looksLikeURL(record.cell(column)) && isHeading(r.cell(column)) {
			return !r.holdsURL()
		}
	}
	return false
}

func isWord(cell string) bool {
	return cell != "" && !isNumber(cell) && !meantAsURL.MatchString(cell) && !isLabel(cell)
}

func lastIndex(rows []row, is func(row) bool) int {
	for i, r := range slices.Backward(rows) {
		if is(r) {
			return i
		}
	}
	return -1
}
