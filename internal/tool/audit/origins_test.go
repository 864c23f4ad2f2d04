package audit

import (
	"cmp"
	"net/http"
	"strings"
	"testing"

	"github.com/robots/robots/internal/testutil/tlstest"
)

func TestOriginsOverRealConnections(t *testing.T) {
	const bare, www = "shop.example", "www.shop.example"
	toBare, toWWW := tlstest.RedirectTo("https://"+bare), tlstest.RedirectTo("https://"+www)
	file, none := tlstest.Site(blockCart), tlstest.Site("")
	open, closed := tlstest.Site("User-agent: *\nDisallow:\n"), tlstest.Site("User-agent: *\nDisallow: /\n")
	// sites are http at the bare name, then https and http at www. https at the bare name has the file.
	type sites []http.Handler
	for name, c := range map[string]struct {
		sites sites
		start string
		// certified is the name in www's certificate, if not its own.
		certified string
		// differs is the one URL to be reported, and skipped the one origin not to be compared.
		differs, skipped string
		says             []string
	}{
		"all redirect":            {sites: sites{toBare, toBare, toBare}},
		"audited from a redirect": {sites: sites{toBare, toBare, toBare}, start: "http://" + www},
		"the same rules":          {sites: sites{file, tlstest.Site("# www\n" + blockCart), file}},
		"no www":                  {sites: sites{toBare}, skipped: "www.shop.example has no address in DNS"},
		"www is not certified": {
			sites: sites{toBare, toBare, toWWW}, certified: bare,
			skipped: "the certificate of www.shop.example is for another name, shop.example",
		},
		"http blocks all": {
			sites: sites{closed, toBare, toBare}, differs: "http://shop.example/",
			says: []string{"/ is blocked for Googlebot", "at http://shop.example, but allowed at https://shop.example"},
		},
		"two ways to one other file": {
			sites: sites{toBare, open, toWWW}, differs: "https://www.shop.example/cart/",
			says: []string{"/cart/ is allowed for Googlebot", "but blocked at https://shop.example"},
		},
		"www has no file": {
			sites: sites{toBare, none, toBare}, differs: "https://www.shop.example/cart/",
			says: []string{"crawlers get no robots.txt here (status 404 Not Found)"},
		},
		"http sends everything to the home page": {
			sites:   sites{http.RedirectHandler("https://shop.example/", http.StatusFound), toBare, toBare},
			differs: "http://shop.example/cart/", says: []string{"no robots.txt here (https://shop.example/ is "},
		},
		"audited from a redirect, beside other rules": {
			sites: sites{toBare, open, toBare}, start: "http://" + www, differs: "https://www.shop.example/cart/",
			says: []string{"serve that one robots.txt both here and for http://www.shop.example/"},
		},
		"https is not sent to http": {
			sites: sites{open, toBare, toBare}, start: "http://" + bare, differs: "https://shop.example/cart/",
			says: []string{"remedy: decide which rules are meant"},
		},
		"a file is not sent to a 404": {
			sites: sites{toBare, none, toWWW}, start: "https://" + www, differs: "https://shop.example/cart/",
			says: []string{"remedy: decide which rules are meant"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			web := tlstest.New(t)
			web.HTTPS(bare, web.Good(bare), file)
			web.HTTP(bare, c.sites[0])
			if len(c.sites) > 1 {
				web.HTTPS(www, web.Good(cmp.Or(c.certified, www)), c.sites[1])
				web.HTTP(www, c.sites[2])
			}
			_, result := brief(t, t.Context(), cmp.Or(c.start, "https://"+bare), options(nil))
			var differs, skipped []string
			said := result.Verdict()
			for _, f := range result.Findings {
				if f.Check == originsDiffer.Name {
					differs, said = append(differs, f.URL), said+"\n"+f.Prose()
				}
			}
			for _, sentence := range result.Unseen {
				if strings.Contains(sentence, "compared") {
					skipped = append(skipped, sentence)
				}
			}
			if strings.Join(differs, " ") != c.differs || result.Pages != 1 {
				t.Errorf("read %d pages, and reported %q", result.Pages, differs)
			}
			if len(skipped) != min(len(c.skipped), 1) || !strings.Contains(strings.Join(skipped, ""), c.skipped) {
				t.Errorf("skipped: %q", skipped)
			}
			for _, want := range c.says {
				if !strings.Contains(said, want) {
					t.Errorf("%q is not in:\n%s", want, said)
				}
			}
		})
	}
}
