package urllist

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/robots/robots/internal/output/words"
)

// trafficHeadings are those of Search Console and Analytics, the most telling first.
var trafficHeadings = []func(heading string) bool{
	phrases(`(url )?clicks|klicks|clics?|cliques`),
	phrases(`sessions`),
	phrases(`(page)?views`),
	phrases(`(last .*|[\d/. ]+|total |organic )clicks`), // as in Last 3 months Clicks
}

var isCountHeading = phrases(`(.* )?(clicks|klicks|clics?|cliques|impressions|impressionen|impresiones|` +
	`(page ?)?views|aufrufe|sessions|sitzungen|sesiones|visits|besuche|users|nutzer|hits)`)

// A weigher gives items their weights, with one decimal mark for the whole column.
type weigher struct {
	*table
	weights int // the column, or -1
	// mark is "" until it is known.
	mark   string
	zeroed tally
}

func newWeigher(t *table) (*weigher, error) {
	o := t.o
	if !slices.Contains([]string{"", ".", ","}, o.DecimalMark) {
		return nil, fmt.Errorf(`%s %q: want "." or ","`, o.named("decimal_mark"), o.DecimalMark)
	}
	column, err := t.weightColumn()
	return &weigher{table: t, weights: column, mark: o.DecimalMark}, err
}

// weightColumn returns the column that the user gave, or else the guessed one, or -1.
func (t *table) weightColumn() (int, error) {
	o := t.o
	if o.Weight == "" {
		return t.guessWeight(), nil
	}
	column, err := t.find(o.Weight)
	switch {
	case err != nil:
		return -1, err
	case column == t.column:
		return -1, fmt.Errorf("column %q holds the URLs, not their weights: there are %s", t.header[column], t.names())
	case slices.ContainsFunc(t.header[column+1:], func(heading string) bool { return sameName(heading, o.Weight) }):
		o.Warn(fmt.Sprintf("several columns are named %q, and the first gives the weights; "+
			"%s takes a number too, and this one is %d", t.header[column], o.named("weight"), column+1))
	}
	return column, nil
}

// guessWeight takes the column with the most telling heading of traffic, if it has a number.
func (t *table) guessWeight() int {
	if t.o.GuessWeight == nil {
		return -1
	}
	for _, isTraffic := range trafficHeadings {
		column := slices.IndexFunc(t.header, isTraffic)
		if slices.ContainsFunc(t.firstTable(), func(r row) bool { return isNumber(r.cell(column)) }) {
			t.o.GuessWeight(t.header[column])
			return column
		}
	}
	return -1
}

func (w *weigher) weigh(item *Item, r *row) {
	if w.weights < 0 {
		return
	}
	item.Unit = w.header[w.weights]
	if item.Err != nil {
		return
	}
	cell := r.cell(w.weights)
	var err error
	item.Weight, err = w.read(cell, r)
	switch {
	case err == nil:
	case err == errBound || w.o.Weight == "":
		w.zeroed.add(r.line, cell)
	default:
		item.Err = fmt.Errorf("its weight %q, in column %q, %w", words.Shorten(cell, 40), item.Unit, err)
	}
}

func (w *weigher) read(cell string, r *row) (float64, error) {
	if r.err != nil && w.weights >= len(r.cells) {
		return 0, fmt.Errorf("is lost: %w", r.err)
	}
	if slices.Contains(r.typed, w.weights) {
		return parseNumber(cell, ".")
	}
	if w.mark == "" && strings.ContainsAny(cell, ".,") {
		w.mark = w.findMark(cell, r.line)
	}
	n, err := parseNumber(cell, cmp.Or(w.mark, "."))
	if err == errNoNumber && isNumber(cell) {
		err = fmt.Errorf("%w with the decimal mark %q; %s gives another", err, w.mark, w.o.named("decimal_mark"))
	}
	return n, err
}

// findMark returns the decimal mark that a cell shows. For one such as 1.234, it asks the cells below, and then
// guesses. It is "" if the cell is no number.
func (w *weigher) findMark(cell string, line int) string {
	withPoint, _ := parseNumber(cell, ".")
	withComma, _ := parseNumber(cell, ",")
	if mark := markOf(cell); mark != "" || withPoint == withComma {
		return mark
	}
	const mostHeld = 32 << 20
	held := 0
	for r := range w.rows.ahead {
		mark := markOf(r.cell(w.weights))
		if mark != "" && looksLikeURL(r.cell(w.column)) && !slices.Contains(r.typed, w.weights) {
			return mark
		}
		held += r.size()
		if held > mostHeld {
			break
		}
	}
	asWhole, usual := ".", w.usualMark()
	if withComma > withPoint {
		asWhole = ","
	}
	if usual == asWhole {
		return usual
	}
	mark := usual
	if usual == "" || isCountHeading(w.header[w.weights]) {
		mark = asWhole
	}
	values, other := map[string]float64{".": withPoint, ",": withComma}, strings.Trim(".,", mark)
	w.o.Warn(fmt.Sprintf("column %q does not show its decimal mark, so %q in line %d is read as %v; "+
		"%s %s reads it as %v", w.header[w.weights], cell, line, values[mark],
		w.o.named("decimal_mark"), other, values[other]))
	return mark
}

// usualMark is the decimal mark of the other columns, or else the one that goes with the separator, or "".
func (t *table) usualMark() string {
	for _, r := range t.firstTable() {
		for column := range r.cells {
			if mark := markOf(r.cell(column)); mark != "" && !slices.Contains(r.typed, column) {
				return mark
			}
		}
	}
	return map[rune]string{',': ".", ';': ","}[t.rows.separator]
}

func (w *weigher) report() {
	if w.zeroed.n > 0 {
		w.o.Warn(fmt.Sprintf("a weight that is no exact number counts as 0: %v", w.zeroed))
	}
	if w.restarts.n > 0 && w.weights >= 0 {
		w.o.Warn(fmt.Sprintf("a page may be weighed twice: the table starts again at %v, and every part is counted",
			w.restarts))
	}
}
