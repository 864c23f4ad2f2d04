package urllist

import "regexp"

// The sample of rows from which a layout is learnt.
const (
	mostRowsAbove = 10_000
	sampleRows    = 200
	sampleSize    = 8 << 20
)

// A source gives the rows of a text file or a sheet.
type source struct {
	// read returns io.EOF after the last row.
	read func() (row, error)
	// separator is 0 for a plain list and for a sheet.
	separator rune
	// header is set if the format says what the columns are, of which the first has the URLs.
	header []string
	o      Options

	// waiting has sampled rows to give again, and end is the error that came after the last row.
	waiting []row
	end     error
}

// bareSite matches a site as people type it: a name or an address, with any port and path.
var bareSite = regexp.MustCompile(`^(([\pL\d_-]+\.)+\pL[\pL\d-]+|\d+(\.\d+){3}|localhost)(:\d+)?(/\S*)?$`)

// next leaves out blank rows and comments.
func (s *source) next() (row, error) {
	if len(s.waiting) > 0 {
		r := s.waiting[0]
		s.waiting = s.waiting[1:]
		return r, nil
	}
	return s.fresh()
}

// ahead yields the rows that next will give, and keeps them for it.
func (s *source) ahead(yield func(row) bool) {
	for i := 0; ; i++ {
		if i == len(s.waiting) {
			r, err := s.fresh()
			if err != nil {
				return
			}
			s.waiting = append(s.waiting, r)
		}
		if !yield(s.waiting[i]) {
			return
		}
	}
}

func (s *source) fresh() (row, error) {
	afterGap, afterComment := false, false
	for s.end == nil {
		r, err := s.read()
		isURL := len(r.cells) > 0 && looksLikeURL(r.cells[0]) // most rows, which need no closer look
		switch {
		case err != nil:
			s.end = err
		case !isURL && r.isBlank():
			afterGap = true
		case !isURL && r.isComment() && !s.o.hasGivenHeading(r):
			afterComment = true
		default:
			r.afterGap, r.afterComment = r.afterGap || afterGap, afterComment
			if s.o.Sites {
				addSchemes(r)
			}
			return r, nil
		}
	}
	return row{}, s.end
}

func addSchemes(r row) {
	for i := range r.cells {
		if cell := r.cell(i); !looksLikeURL(cell) && bareSite.MatchString(cell) {
			r.cells[i] = "https://" + cell
		}
	}
}

// sample reads until it is well past the heading that the user gave or, if none was given, the first URL.
func (s *source) sample(o Options) []row {
	var sample []row
	end, found := mostRowsAbove, false
	for size := 0; len(sample) < end && size < sampleSize; {
		r, err := s.next()
		if err != nil {
			break
		}
		if !found && (o.hasGivenHeading(r) || !o.namesColumn() && r.holdsURL()) {
			end, found = len(sample)+sampleRows, true
		}
		sample, size = append(sample, r), size+r.size()
	}
	return sample
}
