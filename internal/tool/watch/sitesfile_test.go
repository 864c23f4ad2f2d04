package watch

import (
	"io"
	"strings"
	"testing"
)

func FuzzSitesFile(f *testing.F) {
	f.Add("version: 1\nsites:\n- url: https://a:b@shop.example/x?y\n  name: &n Shop\n  pages: [/a?b, /c]\n  staging: yes\n")
	f.Add("sites:\n- &a {url: a.example, urls: a.zip, weight: Clicks, webhook_env: HOOK}\n- *a\n")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "intent") {
			return // it would open whatever file the text names
		}
		lists := Lists{Open: func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}
		w := &watcher{Options: Options{Fail: func(error) {}}}
		sites, err := w.readSitesFile(t.Context(), lists, "sites.yaml")
		if err != nil && !strings.HasPrefix(err.Error(), "sites.yaml: ") || err == nil && len(sites) == 0 {
			t.Fatalf("%d sites, and the error %v", len(sites), err)
		}
		for _, site := range sites {
			for _, page := range site.pages {
				if !page.Origin.SameSite(site.Origin) || strings.Contains(page.Origin.Host, "@") {
					t.Errorf("%v would be read as a page of %v", page, site.Origin)
				}
			}
		}
	})
}
