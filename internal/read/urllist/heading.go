package urllist

import (
	"regexp"
	"strings"
	"sync"
)

// A rank says how likely it is that an owner means the URLs under a heading.
type rank int

const (
	aside   rank = iota // where a link, a visit or a redirect comes from or leads on to
	unknown             // such as a heading in another language
	likely
	linked // the page that a link points to
	own    // the page that the row is about
)

// phrases compiles alternatives that must match a whole cell as fold leaves it.
// It does so on first use, as most commands read no list.
func phrases(alternatives string) func(cell string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + alternatives + `)$`) })
	return func(cell string) bool { return len(cell) < 100 && compiled().MatchString(fold(cell)) }
}

var (
	isOwnHeading = phrases(`((top|page|full|current|request|metadata:?) ?)?(urls?|uris?|address(es)?|pages?|paths?)|` +
		`loc|page (path|location)[^,;|]*|landing ?page( \+ query string| url)?|adresse|dirección|indirizzo|` +
		`(die häufigsten )?seiten?|seitenpfad[^,;|]*|p[aá]gin(a|as|e)( principales| principali)?|` +
		`pages les plus populaires|(самые популярные )?страниц[аы]|(上位の)?ページ`)
	isLinkedHeading = phrases(`(destination|target|ziel|destino|to|new|link) ?(url|page)|` +
		`destination|target|ziel(seite)?|destino|destinazione|url to`)
	isLikelyHeading = phrases(`links?|location|(final|original) ?(urls?|pages?|address)`)
	isAsideHeading  = phrases(`(source|canonical) ?(urls?|pages?|links?)`)
	mentionsAside   = phrases(`.*(refer|source|quelle|origen|fuente|canonical|redirect|previous|image|sitemap).*|` +
		`from( url| page)?|url from|linking page`)
	isSiteHeading = phrases(`(web ?)?sites?|domains?( names?)?|hosts?( ?names?)?|origins?|propert(y|ies)`)
	isHostHeading = phrases(`host ?(name)?`)

	// isLabel matches what reports put in place of a page: a total, or words in brackets such as (not set).
	isLabel = phrases(`((grand|sub|overall) ?)?(totals?|sum)( ?[:(].*| [^/]*)?|totale?s?|totaal|totalt|totaux|` +
		`(gesamt|zwischen)?(summe|ergebnis):?|(ins)?gesamt:?|suma|somme|razem|celkem|toplam|итого:?|всего:?|` +
		`合計|総計|总计|合计|총계|합계|average|mean|all|others?|[(（][^/]*[)）]`)
)

// fold brings a name to one spelling.
func fold(name string) string {
	return strings.Join(strings.Fields(joiners.Replace(strings.ToLower(trim(name)))), " ")
}

var joiners = strings.NewReplacer("_", " ", "-", " ")

func sameName(a, b string) bool { return strings.EqualFold(fold(a), fold(b)) }

func rankOf(heading string) rank {
	switch {
	case isOwnHeading(heading):
		return own
	case isLinkedHeading(heading):
		return linked
	case isLikelyHeading(heading):
		return likely
	case mentionsAside(heading):
		return aside
	}
	return unknown
}

// namesURLs reports whether a cell is known to be a heading of URLs.
func (o Options) namesURLs(cell string) bool {
	return rankOf(cell) > unknown || isAsideHeading(cell) || o.Sites && isSiteHeading(cell)
}

// namesColumn reports whether the user gave a heading, and not a number or nothing.
func (o Options) namesColumn() bool { return strings.Trim(o.Column, "0123456789") != "" }

// hasGivenHeading reports whether r is a header with the heading that the user gave.
func (o Options) hasGivenHeading(r row) bool {
	return o.namesColumn() && !r.holdsURL() && r.count(func(cell string) bool { return sameName(cell, o.Column) }) > 0
}
