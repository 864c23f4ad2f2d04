package enforce

import (
	"slices"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// refused returns the crawlers of the groups whose extent passes a test.
func (p *plan) refused(test func(harm.Extent) bool) (members []crawlers.Crawler) {
	for _, g := range p.groups {
		if test(g.extent) {
			members = append(members, g.members...)
		}
	}
	return members
}

func anyExtent(harm.Extent) bool { return true }

func phrase(members []crawlers.Crawler) string { return crawlers.Phrase(crawlers.Labels(members)) }

func (p *plan) summary() string {
	whole := p.refused(func(e harm.Extent) bool { return e == harm.All })
	part := p.refused(func(e harm.Extent) bool { return e != harm.All })
	switch {
	case whole != nil && part != nil:
		return "The server will refuse the whole site to " + phrase(whole) + ", and what the file blocks to " +
			phrase(part) + "."
	case whole != nil:
		return "The server will refuse the whole site to " + phrase(whole) + "."
	case part != nil:
		return "The server will refuse what the file blocks to " + phrase(part) + "."
	}
	return "The server will refuse nothing."
}

func (p *plan) warnings() []string {
	warnings := []string{}
	shutOut := p.refused(func(e harm.Extent) bool { return e >= harm.Home })
	leading := slices.DeleteFunc(shutOut, func(m crawlers.Crawler) bool {
		return harm.AudienceOf(m) != harm.Leading
	})
	if len(leading) > 0 {
		warnings = append(warnings,
			"the site may drop out of search, since the file blocks its home page or more for "+phrase(leading)+
				", and this goes on refusing them after the file is corrected")
	}
	libraries := slices.DeleteFunc(p.refused(anyExtent), func(m crawlers.Crawler) bool {
		return !catalogue.IsLibrary(m.Label)
	})
	if len(libraries) > 0 && !p.narrowed {
		warnings = append(warnings,
			"your own scripts and health checks are refused if they use a program that the file names ("+
				words.List(crawlers.Labels(libraries), 5)+"): make an exception for any that you need")
	}
	if strangers := slices.DeleteFunc(p.refused(anyExtent), p.isKnown); len(strangers) > 0 {
		warnings = append(warnings,
			"payments or the site's own jobs may fail, since a name that is no known crawler's "+
				"may be a webhook or a tool that the site depends on ("+words.List(crawlers.Labels(strangers), 5)+
				"): find out what it is before you install this")
	}
	if p.groups == nil {
		warnings = append(warnings,
			"nothing is refused, since the file blocks nothing for a crawler that was chosen and can be refused: "+
				"ban it in robots.txt, and choose it by name")
	}
	return warnings
}

// isKnown reports whether the catalogue, the file or its own name says that a client is a crawler.
func (p *plan) isKnown(m crawlers.Crawler) bool {
	return m.Entry != nil || !p.typed[m.Key()] || m.Label == dialect.Everyone ||
		p.names(m) || catalogue.SaysCrawler(m.Label)
}

func (p *plan) notes() []string {
	notes := []string{}
	add := func(members []crawlers.Crawler, why string) {
		if len(members) > 0 {
			notes = append(notes, why+": "+words.List(crawlers.ByProminence(crawlers.Labels(members)), 5))
		}
	}
	add(p.valued, "let through unless you choose them by name or class, since they bring visitors or advertising")
	add(p.spared, "let through unless the file names them, since they come only when a person or the site's owner asks")
	add(p.unmarked, "left out, since no request is sent under these names, or a browser or an app may send them too")
	return notes
}
