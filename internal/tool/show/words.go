package show

import (
	"cmp"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/output/report"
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
	first := o.Opening[0]
	if o.Stake.Listed.Whole.URLs > 0 && o.Stake.Blocked >= harm.Assets {
		first = o.Stake.listedLoss() + " " + first
	} else if o.Stake.Listed.Whole.URLs > 0 {
		first = o.Stake.listedLoss()
	}
	return append([]string{first, o.Stake.action()}, o.Opening[1:]...)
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
	switch {
	case s.Lines != nil:
		action := "If search engines should see what is blocked, remove or narrow " + words.Lines(s.Lines)
		return strings.TrimSuffix(action+" of robots.txt; "+s.Where, "; ") + "."
	case s.Foreign:
		return "This file is no robots.txt: if the site should have rules, serve them as plain text at /robots.txt."
	case s.RefusedBy != "":
		return "But the file refuses use in search, by " + s.RefusedBy + ": remove that if the site should be found."
	case s.PagesCut:
		return harm.CutListAction
	case s.SmallParts:
		return "Nothing needs to be unblocked for Google or Bing, unless one of those should be found in search."
	}
	return "Nothing needs to be unblocked for Google or Bing."
}

// next is the step that would tell the reader more.
func (o *Overview) next() string {
	s := o.Stake
	if s != nil && s.Listed.Whole.URLs == 0 && s.Blocked > harm.None && s.Blocked < harm.All {
		return "The share of the site's pages that is blocked is not known: to count it, add --urls with the sitemap."
	}
	return "To see the rules that one crawler obeys, add --agent with its name, such as Googlebot."
}

// state returns how much is blocked as a cell, in the colour of what that costs.
func (l Loss) state() report.Cell {
	cell := report.Cell{Text: l.Blocked.State(), Tone: l.tone()}
	if part := l.Listed.Part.URLs; part > 0 && l.Blocked < harm.All {
		cell.Text = words.Number(part) + " of " + words.Count(l.Listed.Whole.URLs, "page") + " blocked"
	} else if l.Blocked == harm.Section && l.Severity == "" {
		cell.Text = harm.Corner.State()
	}
	return cell
}

func (l Loss) tone() report.Tone { return cmp.Or(report.Tone(l.Severity), report.Fine) }
