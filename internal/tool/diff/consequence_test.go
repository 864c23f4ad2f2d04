package diff

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/source"
)

func ask(t *testing.T, old, new string, agents ...string) Result {
	t.Helper()
	request := Request{Old: source.New("old", []byte(old)), New: source.New("new", []byte(new))}
	request.Crawlers.Names = agents
	result, err := Run(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// uncounted leaves out the size of the catalogue.
func uncounted(s string) string {
	return regexp.MustCompile(`\d+ others`).ReplaceAllString(s, "others")
}

const (
	star   = "User-agent: *\n"
	google = "User-agent: Googlebot\n"
)

func TestConsequence(t *testing.T) {
	for name, c := range map[string]struct{ old, new, agent, want string }{
		"all but one file": {"", star + "Disallow: /\nAllow: /ads.txt", "all",
			"Googlebot and others are now blocked from nearly all of the site."},
		"the home page": {"", star + "Disallow: /$", "all",
			"Googlebot and others are now blocked from the home page."},
		"assets before a section": {"", star + "Disallow: /tmp/\nDisallow: /_next/", "all",
			"Googlebot and others are now blocked from the scripts of Next.js, which pages may need to render."},
		"a ban that spares search": {"", "User-agent: GPTBot\nDisallow: /", "all",
			"GPTBot is now blocked from the whole site; nothing is newly blocked for search crawlers."},
		"a ban hides no loss of Google's": {"", "User-agent: PetalBot\nDisallow: /\n" + star + "Disallow: /shop/", "all",
			"PetalBot is now blocked from the whole site; Googlebot and others are now blocked from part of the site (/shop/)."},
		"a loss before a greater gain": {"User-agent: SeznamBot\nDisallow: /", star + "Disallow: /shop/", "all",
			"Googlebot and others are now blocked from part of the site (/shop/); SeznamBot may now crawl most of the site."},
		"a ban made hides none lifted": {"User-agent: GPTBot\nDisallow: /", "User-agent: PetalBot\nDisallow: /", "all",
			"PetalBot is now blocked from the whole site; GPTBot may now crawl the whole site; " +
				"nothing is newly blocked for Googlebot or bingbot."},
		"rules that only cross the new one are not named": {
			star + "Disallow: /api/\nDisallow: /*?format=json", star + "Disallow: /api/\nDisallow: /*?format=json\nAllow: /api/ui-extensions/", "all",
			"Googlebot and others may now crawl part of the site (/api/ui-extensions/); nothing is newly blocked."},
		"no word for crawlers that were not compared": {star + "Disallow: /a/", google + "Disallow: /", "GPTBot",
			"GPTBot may now crawl part of the site (/a/); nothing is newly blocked for the crawlers compared."},
		"a use beside a verdict": {star + "Disallow: /a/", star + "Content-Signal: ai-train=no", "GPTBot",
			"GPTBot may now crawl part of the site (/a/); nothing is newly blocked for the crawlers compared; " +
				"AI training is now refused for GPTBot, on some or all of the site."},
		"a sitemap": {"", "Sitemap: https://x.test/s.xml", "all",
			"No URL is newly blocked or allowed; only sitemap lines change."},
		"a lost sitemap": {"Sitemap: https://x.test/s.xml", "", "all",
			"No URL is newly blocked or allowed, but a sitemap is no longer named."},
		"a ban that spares the leading engines": {"", "User-agent: PetalBot\nDisallow: /", "all",
			"PetalBot is now blocked from the whole site; nothing is newly blocked for Googlebot or bingbot."},
		"a part that one crawler had lost already is still named": {
			"User-agent: GPTBot\nDisallow: /b/", "User-agent: GPTBot\n" + star + "Disallow: /a/\nDisallow: /b/", "all",
			"Googlebot and others are now blocked from part of the site (/a/ and /b/)."},
		"Googlebot is named though another edit hits it": {google + "Disallow: /x/", star + "Disallow: /a/", "all",
			"Googlebot and others are now blocked from part of the site (/a/); " +
				"Googlebot and others may now crawl part of the site (/x/)."},
		"a folder that was blocked already is not told as lost": {
			star + "Disallow: /a/\nAllow: /*.pdf", star + "Disallow: /a/", "all",
			"Googlebot and others are now blocked from part of the site (/*.pdf within /a/)."},
		"no change is no word for other crawlers": {"", google + "Disallow: /", "GPTBot",
			"No change for the crawlers compared: proved for all URLs."},
	} {
		if got := uncounted(ask(t, c.old, c.new, c.agent).Consequence()); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

func TestTheLossOfTheSiteIsNotBuried(t *testing.T) {
	var folders strings.Builder
	for i := range 30 {
		fmt.Fprintf(&folders, "Disallow: /old%d/\n", i)
	}
	result := ask(t, star+"Disallow: /x\n"+google+"Disallow: /basket", star+"Disallow: /x\n"+folders.String()+google+"Disallow: /")
	const want = "Googlebot and others are now blocked from the whole site; " +
		"bingbot and others are now blocked from part of the site (/old0/, /old1/, /old2/ and 27 more)."
	if got := uncounted(result.Consequence()); got != want {
		t.Error(got)
	}
	if first := result.Changes[0]; len(result.Edits) != 31 || result.Edits[0].Line != 34 || first.URL != "/" || first.New.Line != 34 {
		t.Errorf("%d edits, the first being %q, and the first row %+v", len(result.Edits), result.Edits[0].Text, first)
	}
}

func TestOneEditedLineIsOneChange(t *testing.T) {
	const shop = star + "Disallow: /terms/\nDisallow: /*?*sort=\nDisallow: /*ref%3D*\nDisallow: /*/print$\nDisallow: /*preview_id*\n"
	result := ask(t, shop, shop+"Allow: /terms/returns-and-refunds")
	if len(result.Edits) != 1 || len(result.Edits[0].Effects) != 1 || result.Summary() != "1 change, and proved to be all." {
		t.Fatalf("%d edits: %s", len(result.Edits), result.Summary())
	}
	if example := result.Edits[0].Effects[0].Example; example != "/terms/returns-and-refunds" || result.Changes[0].URL != example {
		t.Errorf("the example is %s, and the first row's %s", example, result.Changes[0].URL)
	}
	if len(result.Changes) < 2 {
		t.Error("programs no longer get a row for each pair of lines")
	}
	for _, row := range result.Changes {
		if row.Edit != "Line 7 added: Allow: /terms/returns-and-refunds" {
			t.Errorf("%s is put down to %q", row.URL, row.Edit)
		}
	}
}

// A ban on a crawler that brings no clicks weighs as much as all of them, but must not be told as their loss.
func TestWeightsAreToldForTheCrawlerThatMatters(t *testing.T) {
	result, err := Run(t.Context(), Request{
		Old: source.New("old", nil), New: source.New("new", []byte("User-agent: GPTBot\nDisallow: /\n"+star+"Disallow: /plans")),
		List: func(add func(harm.Page) *Affected) (ListInfo, error) {
			add(harm.Page{URL: "/", Sent: "http://h/", Weight: 75})
			add(harm.Page{URL: "/plans", Sent: "http://h/plans", Weight: 25})
			return ListInfo{Unit: "Clicks"}, nil
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	const want = "Googlebot and others are now blocked from 1 of 2 listed pages, with 25% of the clicks (/plans); " +
		"GPTBot is now blocked from the whole site."
	if got := uncounted(result.Consequence()); got != want {
		t.Error(got)
	}
}

func TestWhatGoogleExtendedInheritsIsNotProvedAway(t *testing.T) {
	const own = google + "Allow: /\n"
	old, new := own+star+"Disallow: /a/", own+star+"Disallow: /a/\nDisallow: /b/"
	alone := ask(t, old, new, "Googlebot")
	if !strings.Contains(alone.Summary(), "in what these crawlers may fetch") || !strings.Contains(alone.Notes[0], "AI training is now refused") {
		t.Errorf("%s %q", alone.Summary(), alone.Notes)
	}
	if both := ask(t, old, new, "Googlebot", "Google-Extended"); both.Equal() {
		t.Error(both.Summary())
	}
}

func TestAdvertisingCrawlersAreNotedOnlyWhereThatIsNews(t *testing.T) {
	for agent, noted := range map[string]bool{"*": false, "AdsBot-Google": true, "adidxbot": true, "GPTBot": false} {
		result := ask(t, "", "User-agent: "+agent+"\nDisallow: /shop/")
		onPage := strings.Contains(fmt.Sprint(result.Page()), "may stop")
		if strings.Contains(fmt.Sprint(result.Notes), "may stop") != noted || onPage != noted {
			t.Errorf("%s: the notes are %q", agent, result.Notes)
		}
	}
}
