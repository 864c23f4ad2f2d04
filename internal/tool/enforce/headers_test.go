package enforce

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/read/accesslog"
	"github.com/robots/robots/internal/testutil/corpus"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/source"
)

type knownCrawler struct{ Instances, Tags []string }

func realHeaders(t *testing.T) (known []knownCrawler) {
	for _, f := range corpus.Zip(t, "crawlers.zip") {
		if strings.HasSuffix(f.Name, "headers.json") {
			if err := json.Unmarshal(f.Body, &known); err != nil {
				t.Fatal(err)
			}
		}
	}
	return known
}

func TestNoRealSearchOrAdvertisingCrawlerIsRefusedUnasked(t *testing.T) {
	everyName := "@*|"
	for _, m := range crawlers.Class(crawlers.All) {
		everyName += "@" + m.Label + "|"
	}
	others := slices.DeleteFunc(crawlers.ClassNames(), func(class string) bool {
		return class == crawlers.All || class == "search" || class == "ads"
	})
	src := fileOf(everyName + "Disallow: /")
	byDefault := modelOf(t, Request{Source: src})
	byClass := modelOf(t, Request{Source: src, Crawlers: crawlers.Selection{Names: others}})
	var listed, unlisted, unlistedRefused int
	for _, k := range realHeaders(t) {
		for _, header := range k.Instances {
			switch who := crawlers.Named(header); {
			case who.Entry != nil && BringsVisitors(who):
				listed++
				if byDefault.refuses(header, "/") || byClass.refuses(header, "/") {
					t.Error(header)
				}
			case who.Entry == nil && (slices.Contains(k.Tags, "search-engine") || slices.Contains(k.Tags, "advertising")):
				unlisted++
				if byDefault.refuses(header, "/") {
					unlistedRefused++
				}
			}
		}
	}
	t.Logf("%d catalogued headers; of %d others with such a tag, %d are refused", listed, unlisted, unlistedRefused)
	if listed < 50 {
		t.Error("nothing was shown")
	}
}

// With a folder blocked for each crawler alone, a refusal shows whom a header was taken for.
func TestRealCrawlersAreTakenForThemselves(t *testing.T) {
	known := realHeaders(t)
	file := "@*|Disallow: /general/|"
	for _, m := range crawlers.Where(func(e *catalogue.Entry) bool { return !strings.ContainsAny(e.Name, " .") }) {
		file += "@" + m.Label + "|Disallow: /" + m.Label + "/|"
	}
	src := fileOf(file)
	m, opened := modelOf(t, Request{Source: src, Crawlers: everyClass}), crawlers.Open(src.Doc)
	var listed, caught, strangers, caughtStrangers, mistaken int
	for _, k := range known {
		for _, header := range k.Instances {
			who, group := crawlers.Named(header), firstMatch(m.headers, header)
			name := opened.Choose(who).Name
			folder := "/" + strings.Replace(name, "*", "general", 1) + "/"
			refused := m.refuses(header, folder)
			if group != "" && !refused {
				mistaken++
				t.Logf("not taken for %s: %s", who.Label, header)
			}
			if strangers++; who.Entry != nil && name != "*" {
				strangers, listed = strangers-1, listed+1
				if refused {
					caught++
				} else {
					t.Logf("missed %s: %s", who.Label, header)
				}
			} else if refused {
				caughtStrangers++
			}
		}
	}
	t.Logf("refused %d of %d catalogued headers and %d of %d others; %d taken for another", caught, listed, caughtStrangers, strangers, mistaken)
	if caught < listed*95/100 || mistaken > (listed+strangers)/100 {
		t.Fail()
	}
}

// No name in any real file may catch a header of the real logs that is no crawler's.
func TestRealNamesCatchNoRealBrowser(t *testing.T) {
	people := map[string]bool{}
	for _, f := range corpus.Zip(t, "logs.zip") {
		accesslog.Options{}.Read(bytes.NewReader(f.Body), func(r accesslog.Request) bool {
			if s := catalogue.InUse().Sender(r.UserAgent); !s.Crawls && catalogue.IsBrowser(s.Name) {
				people[strings.Clone(r.UserAgent)] = true
			}
			return true
		})
	}
	var file strings.Builder
	seen := map[string]bool{}
	for _, f := range corpus.Zip(t, "robots.zip") {
		for _, m := range crawlers.Everyone(nil, crawlers.Open(source.New(f.Name, f.Body).Doc)) {
			if !seen[m.Key()] && len(m.Label) < longestName {
				seen[m.Key()] = true
				file.WriteString("User-agent: " + m.Label + "\n")
			}
		}
	}
	m := modelOf(t, Request{Source: source.New("robots.txt", []byte(file.String()+"Disallow: /\n"))})
	if t.Logf("%d names, %d headers", len(seen), len(people)); len(people) < 100 || !m.refuses("Teleport Pro/1.29", "/") {
		t.Fatal("nothing would be shown")
	}
	for header := range people {
		if m.refuses(header, "/") {
			t.Error(header)
		}
	}
}
