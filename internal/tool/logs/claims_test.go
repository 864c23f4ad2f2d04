package logs

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
	"github.com/robots/robots/internal/read/accesslog"
	"github.com/robots/robots/internal/verdict/past"
)

func TestOnlyAVerifiedRequestConvictsASearchEngine(t *testing.T) {
	ranges, err := readRanges(strings.NewReader("192.0.2.0/24"), "Googlebot", "list")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		ranges         []Ranges
		address        string
		broke, claimed bool
	}{
		{nil, "203.0.113.50", false, true},
		{[]Ranges{ranges}, "203.0.113.50", false, false},
		{[]Ranges{ranges}, "10.0.0.1", false, true},
		{[]Ranges{ranges}, "192.0.2.2", true, false},
	} {
		r := analyse(t, Config{Versions: []Version{undated("Disallow: /cart")}, Lists: c.ranges},
			line("192.0.2.1", 0, "/a", "Googlebot/2.1")+line(c.address, time.Hour, "/a/../cart", "Googlebot/2.1"))
		got, summary := r.Crawlers[0], r.Verdict()
		if got.Broke != c.broke || got.Claimed != c.claimed || strings.Contains(summary, "Googlebot broke") != c.broke {
			t.Errorf("%+v: broke %v, claimed %v: %s", c, got.Broke, got.Claimed, summary)
		}
		if c.claimed && strings.Contains(summary, "No crawler") || r.Remedy.Stopped != nil {
			t.Errorf("%+v: %s %q", c, summary, r.enforcement())
		}
	}
}

func TestARewrittenURLBlamesNoOne(t *testing.T) {
	const rewritten = `{"time":"2026-03-01T00:00:00Z","uri":"/cart.php","status":200,"ua":"GPTBot/1"}`
	config := Config{Versions: []Version{undated("Disallow: /cart")}}
	if r := analyse(t, config, rewritten); r.Breached() || r.Unjudged == nil || r.Crawlers[0].Unsure != 1 {
		t.Errorf("alone: %s", r.Verdict())
	}
	r := analyse(t, config, rewritten, line("192.0.2.1", 0, "/a", gptbot))
	if r.Breached() || r.enforcement() != nil || strings.Contains(r.Verdict(), "No crawler") {
		t.Errorf("beside a sound log: %s", r.Verdict())
	}
	if r := analyse(t, config, line("192.0.2.1", 0, "/cart", gptbot), rewritten); r.enforcement() == nil {
		t.Error("a second log hid the evidence of the first")
	}
	config.TrustURLs = true
	if r := analyse(t, config, rewritten); !r.Breached() || r.Unjudged != nil {
		t.Errorf("trusted: %s", r.Verdict())
	}
	layout, err := accesslog.ParseLayout("$time_iso8601|$uri|$http_user_agent")
	if err != nil {
		t.Fatal(err)
	}
	config.TrustURLs, config.Format.Layout = false, layout
	if r := analyse(t, config, "2026-03-01T00:00:00+00:00|/cart|GPTBot/1"); r.Breached() || r.Unjudged == nil {
		t.Errorf("in a layout: %s", r.Verdict())
	}
}

func TestNoOneIsBlamedByAnotherSitesRules(t *testing.T) {
	for _, c := range []struct {
		host, other string
		asks        bool
	}{{"", "blog.example", true}, {"", "www.shop.example", false}, {"all", "blog.example", false}} {
		a, err := newAnalysis(Config{Versions: []Version{undated("Disallow: /cart")}, Request: Request{Host: c.host}})
		if err != nil {
			t.Fatal(err)
		}
		log := "shop.example " + line("192.0.2.1", 0, "/a", gptbot) + c.other + " " + line("192.0.2.1", 0, "/cart", gptbot)
		if _, err := a.Read(t.Context(), strings.NewReader(log)); err != nil {
			t.Fatal(err)
		}
		if r, err := a.Result(); (err != nil) != c.asks || err == nil && !r.Breached() {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAnArchivedRefusalIsNoVersion(t *testing.T) {
	a, err := archive.Create(filepath.Join(t.TempDir(), "sites.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer a.Close()
	err = a.Write(func(tx *archive.Tx) error {
		tx.Add("https://shop.example", epoch, archive.Answer{Status: 403})
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	versions, err := archivedVersions(t.Context(), past.Files{Archive: a, When: epoch.Add(time.Hour)}, "")
	if err == nil || !strings.Contains(err.Error(), "refused") {
		t.Errorf("%d versions, and %v", len(versions), err)
	}
}
