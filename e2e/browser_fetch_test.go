package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/robots/robots/internal/server"
)

// answersOfASite holds the page's verdicts against those of a check that fetches for itself.
func answersOfASite(p *tab) {
	const file = "User-agent: *\nDisallow: /\n"
	status := func(code int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(code)
			fmt.Fprint(w, body)
		}
	}
	sixRedirects := func(w http.ResponseWriter, r *http.Request) {
		if n, _ := strconv.Atoi(r.URL.RawQuery); n < 6 {
			http.Redirect(w, r, fmt.Sprint("/robots.txt?", n+1), http.StatusFound)
			return
		}
		fmt.Fprint(w, file)
	}
	p.click("#add-agent")
	p.keys("YandexBot")
	for _, c := range []struct {
		site   http.HandlerFunc
		banner string
		unseen bool // whether the site may have a file that was not fetched
	}{
		{status(503, ""), "could not reach the file", true},
		{func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "gave no answer", true},
		{status(403, ""), "status 403", true},
		{status(200, "<html><title>Just a moment...</title>"), "We cannot tell", true},
		{status(206, file), "status 206", false},
		{sixRedirects, "/robots.txt?6", false},
		{status(404, file), "status 404", false},
		{status(200, "<!doctype html><html><body>Not found</body></html>"), "is an HTML page", false},
	} {
		site := httptest.NewServer(c.site)
		defer site.Close()
		p.fetch(site.URL)
		p.until(fmt.Sprintf(`text("#name") == %q`, site.URL+"/robots.txt"))
		p.reload()
		p.until(fmt.Sprintf(`text(".banner").includes(%q)`, c.banner))

		request := fmt.Sprintf(`{"agents":["Googlebot","bingbot","GPTBot","*","YandexBot"],"urls":[%q]}`, site.URL+"/")
		var check struct {
			Results []struct {
				Allowed bool
				Unseen  string
			}
		}
		json.Unmarshal(call(server.New(server.Options{AllowPrivate: true}), "POST", "/v1/check", request).Body.Bytes(), &check)
		var want []string
		for _, r := range check.Results {
			word := map[bool]string{true: "Allowed", false: "Blocked"}[r.Allowed]
			if r.Unseen != "" {
				word = "Cannot tell"
			}
			want = append(want, word)
		}
		p.want(`text("tbody tr:first-child .badge")`, strings.Join(want, "|"))

		answered := p.eval(`text("#served b")`)
		p.eval(`$("#text").select(); ""`)
		p.insert("User-agent: *\nDisallow: /checkout/\n")
		p.settle()
		p.want(`text("#served b")`, answered)
		p.want(`text("tbody tr:first-child .badge")`, "Allowed|Allowed|Allowed|Allowed|Allowed")
		warning := map[bool]string{true: "Publishing this may drop rules that the site has"}[c.unseen]
		p.want(`text("#warnings").split(":")[0]`, warning)
		p.click("#undo")
	}
}

func longFetchedFile(p *tab) {
	for size, cut := range map[int]bool{850_000: false, 3 << 20: true} {
		file := "User-agent: *\n" + strings.Repeat("# "+strings.Repeat("x", 997)+"\n", size/1000)
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, file) }))
		defer site.Close()
		p.fetch(site.URL)
		p.until(fmt.Sprintf(`text("#name") == %q && text("#warnings").includes("over the limit")`, site.URL+"/robots.txt"))
		if p.want(`String(text("#warnings").includes("2 MiB"))`, strconv.FormatBool(cut)); cut {
			p.click("#download")
			p.answer("Cancel")
		} else if got := p.download(); got != file {
			p.Errorf("downloaded %d bytes of %d", len(got), len(file))
		}
	}
}

// site starts a server that gives every request this answer, and returns its URL.
func (p *tab) site(status int, body string) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	p.Cleanup(site.Close)
	return site.URL
}

func answerBesideKeptText(p *tab) {
	p.open("User-agent: *\nDisallow: /a\n")
	p.insert("# mine\n")
	mine := p.eval(`$("#text").value`)
	p.fetch(p.site(503, ""))
	p.answer("Keep my text")
	p.reload()
	for _, told := range []string{"status 503", "could not reach the file", "about your text", "may drop rules"} {
		p.until(fmt.Sprintf(`text(".banner").includes(%q)`, told))
	}
	p.want(`text("#proof")`, "No change: proved for all URLs.")

	p.download()
	p.fetch(p.site(404, ""))
	p.answer("Keep my text")
	p.until(`text("#served").includes("status 404")`)
	p.fetch(p.site(200, "User-agent: *\nDisallow: /live\n"))
	p.answer("Keep them")
	p.until(`text("#served").includes("status 200")`)
	p.want(`$("#text").value`, mine)

	p.fetch(p.site(503, ""))
	p.answer("Empty the editor")
	p.want(`$("#text").value + text("tbody tr:first-child td:nth-child(2) .badge")`, "Blocked")
}

func clearCancelsAFetch(p *tab) {
	asked, dropped := make(chan struct{}), make(chan struct{})
	site := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(asked)
		<-r.Context().Done()
		close(dropped)
	}))
	defer site.Close()
	p.fetch(site.URL)
	<-asked
	p.click("#clear")
	p.answer("Clear it")
	<-dropped
	p.click("#hints")
	p.want(`text("#name, #status")`, "Sample robots.txt|Cleared.")
}

func sampleIsNoBaseline(p *tab) {
	const file = "User-agent: *\nDisallow: /mine\n"
	p.eval(`$("#text").focus(); $("#text").select(); ""`)
	p.keys(kb.Delete)
	p.paste("#text", file)
	p.settle()
	p.want(`text("#name, #change-count") + $("#revert").ariaDisabled`, "Pasted text|true")

	p.click("#clear")
	p.answer("Clear it")
	p.eval(`$("#text").select(); ""`)
	p.insert(file)
	p.settle()
	p.want(`text("#change-count, #diff-title")`, "1|Against an empty file")

	p.click("#clear")
	p.answer("Clear it")
	p.insert("# mine\n")
	p.fetch(p.site(200, file))
	p.answer("Keep them")
	p.until(`text("#change-list").includes("/mine")`)
}

func failedFetchTakesNothing(p *tab) {
	const file = "User-agent: *\nDisallow: /a\n"
	var down atomic.Bool
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if down.Swap(true) {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprint(w, file)
	}))
	defer site.Close()
	p.fetch(site.URL)
	p.until(`text("#status").startsWith("Fetched")`)
	p.click("#fetch button")
	p.answer("Empty the editor")
	p.click("#download")
	p.answer("Cancel")
	p.click("#undo")
	p.want(`$("#text").value + text("#served").includes("status 503")`, file+"true")
	p.click("#add-sitemap")
	p.until(`text("#list-notes").includes("No page could be read")`)

	p.fetch(p.site(403, ""))
	p.answer("Empty the editor")
	p.until(`text("#finding-list").includes("unseen") && !text("#finding-list").includes("intricate")`)
}

func workBesideTheEditorIsKept(p *tab) {
	p.open("User-agent: *\n")
	p.insert("# mine\n")
	p.click("#add-url")
	p.keys("/mine")
	p.until(`text("#range") == "1 URL"`)
	p.click("tbody .remove")
	p.do(chromedp.KeyEvent("z", chromedp.KeyModifiers(kb.ModifierCtrl)))
	p.want(`String($("#text").value.includes("# mine"))`, "true")

	p.click("#add-list")
	p.click("#list-text")
	p.keys("/typed" + kb.Escape)
	p.click("#add-list")
	p.want(`$("#list-text").value`, "/typed")
}
