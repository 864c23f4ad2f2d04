package logs

import (
	"crypto/sha256"
	"encoding/json"
	"slices"
	"testing"

	"github.com/robots/robots/internal/testutil/corpus"
)

func TestPublicCrawlersAreListed(t *testing.T) {
	var clients []struct {
		Pattern         string
		Instances, Tags []string
	}
	files := corpus.Zip(t, "crawlers.zip")
	at := slices.IndexFunc(files, func(f corpus.File) bool { return f.Name == "headers.json" })
	if err := json.Unmarshal(files[at].Body, &clients); err != nil {
		t.Fatal(err)
	}
	kinds := []string{"search-engine", "ai-crawler", "seo", "social-preview", "archiver", "advertising", "academic"}
	config := Config{Versions: []Version{undated("Disallow: /a")}}
	// The signs were chosen on half 0, so half 1 says how they do on strangers.
	var listed, all [2]int
	for _, client := range clients {
		if !slices.ContainsFunc(client.Tags, func(tag string) bool { return slices.Contains(kinds, tag) }) {
			continue
		}
		half := sha256.Sum256([]byte(client.Pattern))[0] & 1
		for _, header := range client.Instances {
			all[half]++
			listed[half] += len(analyse(t, config, line("192.0.2.1", 0, "/", header)).Crawlers)
		}
	}
	for half := range all {
		t.Logf("half %d: %d of %d headers", half, listed[half], all[half])
		if all[half] == 0 || listed[half]*10 < all[half]*9 {
			t.Errorf("under 90%% of half %d are listed", half)
		}
	}
}

func TestAProductWithNoVersionIsJudgedByItsOwnGroup(t *testing.T) {
	config := Config{Versions: []Version{undated("Disallow: /a\nUser-agent: FigTree\nDisallow: /b")}}
	for target, want := range map[string]int{"/a": 0, "/b": 1} {
		r := analyse(t, config, line("192.0.2.1", 0, target, "FigTree python-requests/2.31"))
		if r.Total.Requests != 1 || r.Total.Blocked != want {
			t.Errorf("%s: %+v", target, r.Total)
		}
	}
}
