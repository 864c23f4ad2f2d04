package show

import (
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

var classWords = map[catalogue.Class]string{
	"ai-training": "AI training", "ai-search": "AI search", "ai-user": "AI assistants", "ads": "advertising",
	"seo": "SEO tools", "preview": "link previews", "archive": "archives", "misc": "other tools", unnamed: "the rest",
}

// Sentences has what search loses, what to do about it, and then the rest of the opening.
func (o *Overview) Sentences() []string {
	if o.Stake == nil {
		return o.Opening
	}
	first, rest := o.Opening[0], o.Opening[1:]
	if o.Stake.Listed.Whole.URLs > 0 {
		first = o.Stake.listedLoss()
		if o.Stake.Extent >= harm.Assets {
			first += " " + o.Opening[0]
		}
	}
	return append([]string{first, o.Stake.action()}, rest...)
}

func (s *Stake) listedLoss() string {
	who := crawlers.Phrase(s.Agents)
	if s.Listed.Part.URLs == 0 && s.PagesCut {
		return harm.CutList
	}
	if s.Listed.Part.URLs == 0 {
		return who + " may crawl every listed page (" + words.Number(s.Listed.Whole.URLs) + ")."
	}
	example := words.Shorten(s.Listed.Part.Examples[0], 100)
	return who + " may not crawl " + s.Listed.String() + ", such as " + example + "."
}

func (s *Stake) action() string {
	var action string
	switch lines := words.Lines(s.Lines) + " of robots.txt"; {
	case s.Lines == nil && s.Foreign:
		return "This file is no robots.txt: if the site should have rules, serve them as plain text at /robots.txt."
	case s.Lines == nil && s.RefusedBy != "":
		return "But the file refuses use in search, by " + s.RefusedBy + ": remove that if the site should be found."
	case s.Lines == nil && s.PagesCut:
		return harm.CutListAction
	case s.Lines == nil && s.SmallParts:
		return "Nothing needs to change for Google or Bing, unless one of those should be found in search."
	case s.Lines == nil:
		return "Nothing needs to change for Google or Bing."
	case s.Extent >= harm.Home:
		action = "If the site should be found in search, remove " + lines
	case s.Extent == harm.Assets:
		action = "If search engines should see all that, remove or narrow " + lines
	default:
		action = "If those pages should be found in search, remove " + lines
	}
	if s.Where != "" {
		action += "; " + s.Where
	}
	return action + "."
}

// next is the step that would tell the reader more.
func (o *Overview) next() string {
	s := o.Stake
	if s != nil && s.Listed.Whole.URLs == 0 && s.Extent > harm.None && s.Extent < harm.All {
		return "The share of the site's pages that is blocked is not known: to count it, add --urls with the sitemap."
	}
	return "To see the rules that one crawler obeys, add --agent with its name, such as Googlebot."
}

// omitDialect spares a reader who asked about no dialect a name such as rfc9309.
func (v *View) omitDialect() {
	name := " (" + v.Crawlers[0].Agent.Dialect.String() + ")"
	v.Group = strings.Replace(v.Group, name, "", 1)
}
