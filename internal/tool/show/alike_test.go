package show

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/source"
)

func TestAPanelGivesTheRowsOfAskingEveryCrawler(t *testing.T) {
	random := rand.New(rand.NewPCG(26, 3))
	members, _ := crawlers.Selection{Names: []string{"all", "*", "ShopBot/2.0", dialect.TrainingToken}}.Resolve()
	members = append(members, crawlers.InDialects(members[:12], dialect.All...)...)
	p := newPanel(members)
	lines := []string{"Disallow: /", "Disallow: /a", "Allow: /", "Crawl-delay: 3", "Content-Signal: ai-train=no", "User-agent: *"}
	for range 150 {
		var text []byte
		for range random.IntN(8) {
			name := members[random.IntN(len(members))].Label
			name = []string{name, strings.ToUpper(name), name + "/1.0", name[:len(name)/2], "*", "Googlebot"}[random.IntN(6)]
			text = fmt.Appendf(text, "User-agent: %s\n%s\n", name, lines[random.IntN(len(lines))])
		}
		site := verdict.SiteOf(source.New("robots.txt", text))
		if got := p.appendRows(nil, p.read("o", site)); !reflect.DeepEqual(got, slices.Collect(rowsOf("o", site, members))) {
			t.Fatalf("the rows differ for:\n%s", text)
		}
	}
}
