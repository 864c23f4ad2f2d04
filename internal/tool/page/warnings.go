package page

import (
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/htmlpage"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// warnings names the ways in which the page does not do what its owner thinks.
// The answers are those of the members.
func (v Visit) warnings(members []crawlers.Crawler, answers []Answer) []string {
	if v.Page == nil {
		return nil
	}
	var warnings []string
	if last := v.Last(); last.Status != 0 && last.Status != http.StatusOK {
		status := strings.TrimSpace(fmt.Sprint(last.Status, " ", http.StatusText(last.Status)))
		warnings = append(warnings, fmt.Sprintf("%s answered with status %s, not 200", last.Name(), status))
	}
	if v.Page.Empty && v.Last().Status <= http.StatusOK {
		warnings = append(warnings, "the page is empty")
	}
	if v.Page.Truncated {
		warnings = append(warnings, fmt.Sprintf("the page is over the limit of %d MiB: the rest was not read",
			htmlpage.MaxSize>>20))
	}
	var previous string
	partialReader := catalogue.InUse().Find(func(e *catalogue.Entry) bool { return e.ReadsPageStart })
	for _, d := range v.Page.For(partialReader.Agent()).Unseen {
		if cited := d.Cite(); cited != previous { // "none" is two directives
			warnings = append(warnings, fmt.Sprintf("%s is unseen by %s, which reads only the first %d MB",
				cited, partialReader.Name, htmlpage.StartSize>>20))
			previous = cited
		}
	}
	warnings = slices.Concat(warnings, firstIgnored(v.Page, members), v.Page.UnreadableUsage())
	return append(warnings, hiddenNoIndex(answers)...)
}

// Ignored yields what the page says to any of the members that means nothing.
func Ignored(page *htmlpage.Page, members []crawlers.Crawler) iter.Seq[htmlpage.Directive] {
	var agents []dialect.Agent
	for _, m := range members {
		agents = append(agents, m.Agent)
	}
	return page.Ignored(agents)
}

func firstIgnored(page *htmlpage.Page, members []crawlers.Crawler) []string {
	const most = 10
	var warnings []string
	count := 0
	for d := range Ignored(page, members) {
		count++
		if count <= most {
			warnings = append(warnings, d.Cite()+" is ignored: "+d.Problem)
		}
	}
	if count > most {
		warnings = append(warnings, "ignored too: "+words.Count(count-most, "more value"))
	}
	return warnings
}

func hiddenNoIndex(answers []Answer) []string {
	var blocked []string
	for _, a := range answers {
		if a.Blocked() && a.Ruling.Has(htmlpage.NoIndex) {
			blocked = append(blocked, a.Agent)
		}
	}
	if blocked == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s will never see the noindex, since robots.txt blocks the page, "+
		"and may still list its bare URL: allow the page to have it dropped", crawlers.Phrase(blocked))}
}
