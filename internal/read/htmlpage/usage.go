package htmlpage

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/words"
)

// tdmReservation is TDMRep's header and meta tag.
const tdmReservation = "tdm-reservation"

// noArchiveEnds is when Bing says that noarchive stops governing AI use.
var noArchiveEnds = time.Date(2027, time.March, 1, 0, 0, 0, 0, time.UTC)

func usageFields(header http.Header) http.Header {
	kept := http.Header{}
	for _, name := range []string{syntax.ContentSignal.Key(), syntax.ContentUsage.Key(), tdmReservation} {
		for _, value := range header.Values(name) {
			kept.Add(name, strings.TrimSpace(value))
		}
	}
	return kept
}

// Usage returns what the page itself says to a crawler of a use, at a time.
func (p *Page) Usage(a dialect.Agent, purpose dialect.Purpose, at time.Time) dialect.Usage {
	usage, ruling := dialect.Silence, p.For(a)
	for _, v := range dialect.Vocabularies {
		// The lines of one field are one list.
		value := strings.Join(p.header.Values(v.Field.Key()), ", ")
		if s, _ := v.Parse(value); s.Path == "" {
			usage = usage.And(dialect.Usage{Stance: v.Stance(s, purpose), Source: headerSource(v.Field.Key(), value)})
		}
	}
	refusing := map[dialect.Purpose][]string{
		dialect.Training: {AITraining, NoAI},
		dialect.Input:    {AIGrounding},
	}[purpose]
	if purpose != dialect.Search && at.Before(noArchiveEnds) && slices.ContainsFunc(addressees(a), letsNoCacheWin) {
		refusing = append(refusing, NoArchive)
	}
	refuse := func(d Directive) { usage = usage.And(dialect.Usage{Stance: dialect.Refused, Source: d.Cite()}) }
	for _, name := range refusing {
		if d, ok := ruling.Get(name); ok {
			refuse(d)
		}
	}
	own := operatorsRefusals(a, purpose)
	for _, d := range ruling.InForce {
		if slices.Contains(own, d.String()) {
			refuse(d)
		}
	}
	if d, unindexed := ruling.Unindexed(at); unindexed && purpose == dialect.Search {
		refuse(d)
	}
	if purpose == dialect.Training {
		usage = usage.And(p.reservation())
	}
	return usage
}

// operatorsRefusals returns the directives that a crawler's operator reads as refusing a purpose.
// It shares those of the crawlers that it falls back on, unless they are another operator's.
func operatorsRefusals(a dialect.Agent, purpose dialect.Purpose) []string {
	own := catalogue.InUse().Member(dialect.Product(a.Name))
	var directives []string
	for _, name := range addressees(a) {
		e := catalogue.InUse().Lookup(name)
		if e != nil && own != nil && e.Operator == own.Operator {
			directives = append(directives, e.RefusingDirectives[purpose]...)
		}
	}
	return directives
}

func headerSource(name, value string) string {
	return "the header " + name + ": " + words.Shorten(value, 200)
}

// reservation reads TDMRep, in which a tag comes before the header.
func (p *Page) reservation() dialect.Usage {
	tags, fields := dialect.Silence, dialect.Silence
	for _, s := range p.statements {
		if s.To == tdmReservation && !s.InHeader() {
			tags = tags.And(dialect.Usage{
				Stance: Reserved(s.Text),
				Source: fmt.Sprintf("%.20q in %s", s.Text, s.Place()),
			})
		}
	}
	for _, value := range p.header.Values(tdmReservation) {
		fields = fields.And(dialect.Usage{Stance: Reserved(value), Source: headerSource(tdmReservation, value)})
	}
	return tags.Under(fields)
}

// Reserved reads a value of tdm-reservation.
func Reserved(value string) dialect.Stance {
	return cmp.Or(map[string]dialect.Stance{"1": dialect.Refused, "0": dialect.Permitted}[value], dialect.Unstated)
}

// Cite gives a directive as written, and where.
func (d Directive) Cite() string {
	return fmt.Sprintf("%q in %s", words.Shorten(d.Text, 80), d.Place())
}

// UnreadableUsage returns the headers and tags that are meant to state a use, and do not say all that they seem to.
func (p *Page) UnreadableUsage() (problems []string) {
	for _, v := range dialect.Vocabularies {
		value := strings.Join(p.header.Values(v.Field.Key()), ", ")
		if _, ok := v.Parse(value); !ok && value != "" {
			problems = append(problems, fmt.Sprintf("crawlers cannot read all of %s: write it like %s=%s",
				headerSource(v.Field.Key(), value), v.Keys[dialect.Training], v.No))
		}
	}
	values := slices.Clone(p.header.Values(tdmReservation))
	for _, s := range p.statements {
		if s.To == tdmReservation && !s.InHeader() {
			values = append(values, s.Text)
		}
	}
	if at := slices.IndexFunc(values, func(value string) bool { return Reserved(value) == dialect.Unstated }); at >= 0 {
		problems = append(problems, fmt.Sprintf("tdm-reservation %.20q reserves nothing: write 1", values[at]))
	}
	return problems
}
