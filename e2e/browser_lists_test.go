package e2e

import (
	"archive/zip"
	"fmt"
	"strings"

	"github.com/chromedp/chromedp"
)

func pastedList(p *tab) {
	var cells strings.Builder
	for n := range 50 {
		fmt.Fprintf(&cells, "https://de.dreamshop.example/checkout/%d\r\n", n)
	}
	p.paste("tbody input", cells.String())
	p.until(`text("#range") == "50 URLs"`)
	p.settle()
	p.want(`$("tbody tr:last-child input").value + " " + text("tbody tr:last-child :is(small, .badge)").split("|", 5)`,
		"/checkout/49 de.dreamshop.example,Allowed,no rule,Blocked,line 3")

	p.paste("#verdicts", "https://de.dreamshop.example/checkout/1\n=1+1\n/mine\n")
	p.until(`text("#range") == "52 URLs"`)
	p.settle()
	p.set("#filter", "invalid")
	if got := p.save("#csv", "verdicts.csv"); strings.Count(got, "\r\n") != 2 || !strings.Contains(got, "\r\n\"'=1+1\",") {
		p.Errorf("downloaded %q", got)
	}
	p.click("#clear-urls")
	p.answer("Cancel")
	p.want(`text("#filter option:first-child")`, "All (52)")
}

func longExport(p *tab) {
	var export strings.Builder
	archive := zip.NewWriter(&export)
	pages, _ := archive.Create("Pages.csv")
	fmt.Fprintln(pages, "Top pages,Clicks,CTR")
	fmt.Fprintln(pages, "https://shop.example/pricing,90000,1%")
	for n := range 10_000 {
		fmt.Fprintf(pages, "https://shop.example/blog/%d,1,1%%\n", n)
	}
	archive.Close()
	p.open("User-agent: *\nDisallow: /blog/7\n")
	p.pick("#picker", "export.zip", export.String())
	p.until(`text("#range") == "1–100 of 10,000"`)
	p.settle()
	p.want(`String(text("#list-notes").includes("The rest were left out"))`, "true")
	p.want(`text("#filter [value=blocked]")`, "Blocked for any (1,111)")

	p.eval(`$(".scroller").scrollTop = 1e6; ""`)
	p.want(`String(Math.abs($("thead th").getBoundingClientRect().top - $(".scroller").getBoundingClientRect().top) < 2)`, "true")
	p.want(`String($("#why").getBoundingClientRect().bottom < innerHeight)`, "true")

	p.eval(`$("#text").setSelectionRange(99, 99); ""`)
	p.insert("Disallow: /pricing$\nDisallow: /*.css\n")
	p.set("#filter", "changed")
	p.want(`text("#range") + $("tbody input").value`, "1 URL/pricing")
	got := p.save("#csv", "verdicts.csv")
	if want := `"https://shop.example/pricing",90000,"blocked","line 3: Disallow: /pricing$","yes"`; !strings.Contains(got, want) {
		p.Errorf("downloaded %q", got)
	}
	const first = `text("#change-list li:first-child .headline").split(" Go")[0]`
	p.want(first+` + text("#consequence").split(/with| \(/)[1]`, "Line 3 added: Disallow: /pricing$ 90% of the clicks")
	p.set("#order", "harm")
	p.want(first, "Line 4 added: Disallow: /*.css")
}

func listReadAnotherWay(p *tab) {
	p.click("#add-list")
	p.pick("#list-picker", "links.csv", "Source,Destination\nhttps://a.example/from,https://a.example/to\n")
	p.until(`$("tbody input").value == "/to"`)
	p.want(`text("#list-notes li:last-child").split(";")[1]`, " the Column option takes another.")
	p.click("#list-notes button")
	p.set("[name=column]", "Nowhere")
	p.click("#list-add")
	p.until(`text("#list .problem").includes("Destination")`)
	p.set("[name=column]", "source")
	p.click("#list-add")
	p.until(`text("#range") + $("tbody input").value == "1 URL/from"`)
}

func badCrawler(p *tab) {
	for _, name := range []string{"/", "search", "GPT Bot"} {
		p.set("thead input", name)
		p.want(`text("tbody tr:first-child .badge")`, "Invalid|Allowed|Blocked|Allowed")
	}
}

func urlsWithoutAFigure(p *tab) {
	for i, list := range []string{"/before\n", "Page\tClicks\n/none\t0\n/some\t7\n", "/after\n"} {
		p.paste("#verdicts", list)
		p.until(fmt.Sprintf(`text("#range").startsWith("%d URL")`, []int{1, 3, 4}[i]))
	}
	p.reload()
	p.want(`text("tbody th small")`, "|0 Clicks|7 Clicks|")
	got := p.save("#csv", "verdicts.csv")
	for _, want := range []string{`"/before","",`, `"/none",0,`, `"/some",7,`, `"/after","",`} {
		if !strings.Contains(got, want) {
			p.Errorf("downloaded %q, without %s", got, want)
		}
	}
	p.open("User-agent: *\n")
	p.eval(`$("#text").setSelectionRange(99, 99); ""`)
	p.insert("Disallow: /\n")
	p.until(`text("#consequence").includes("4 of 4 listed pages, with 100% of the clicks (/some ")`)
}

func filtersAreLifted(p *tab) {
	p.set("#filter", "invalid")
	p.set("#search", "nowhere")
	p.paste("#verdicts", "/a\n/b\n")
	p.until(`text("#range") == "2 URLs"`)

	p.set("#search", "nowhere")
	p.set("#site", "127.0.0.1")
	p.click("#clear")
	p.answer("Clear it")
	p.until(`text("#range") + $("#site").value == "4 URLs"`)
}

func anotherHost(p *tab) {
	site := p.site(200, "User-agent: *\nDisallow: /a\n")
	p.fetch(site)
	p.until(`text("#status").startsWith("Fetched")`)
	p.paste("#verdicts", "Page\tClicks\n"+site+"/b\t7\nhttps://other.example/b\t90\n")
	p.until(`text("#range") == "2 URLs"`)
	p.eval(`$("#text").setSelectionRange(99, 99); ""`)
	p.insert("Disallow: /b\n")
	p.reload()
	p.until(`text("#consequence").includes("1 of 1 listed page, with 100% of the clicks")`)
	p.want(`text("#hosts")`, "Not counted: 1 URL on other.example, where this file does not apply.")

	p.open("User-agent: *\n")
	p.eval(`$("#text").setSelectionRange(99, 99); ""`)
	p.insert("Disallow: /b\n")
	p.reload()
	p.until(`text("#hosts").endsWith("holds for one host.")`)
}

func oddClicks(p *tab) {
	p.paste("#verdicts", "Page\tLast 3 months Clicks\tPrevious 3 months Clicks\n/a\t7\t1\n")
	p.until(`text("tbody th small") == "7 Last 3 months Clicks"`)
	p.paste("#verdicts", "Page\tClicks\n/a\t8\n/b\tn/a\n")
	p.until(`text("tbody th small") == "8 Clicks|0 Clicks"`)
	p.until(`text("#list-notes").includes("n/a")`)
}

func typingInACell(p *tab) {
	p.paste("#verdicts", "https://shop.example/a\n")
	p.until(`text("#range") == "1 URL"`)
	var x, y float64
	fmt.Sscan(p.eval(`{ const r = $("tbody input").getBoundingClientRect(); [r.left + 60, r.top + 9].join(" ") }`), &x, &y)
	p.do(chromedp.MouseClickXY(x, y))
	p.keys("b")
	p.want(`$("tbody input").title`, "https://shop.example/ab")
}

func csvIsNeverStale(p *tab) {
	p.open("User-agent: *\n")
	p.eval(`addEventListener("click", () => {
		$("#text").value += "Disallow: /\n";
		$("#text").dispatchEvent(new Event("input"));
	}, {capture: true, once: true}); ""`)
	if got := p.save("#csv", "verdicts.csv"); !strings.Contains(got, `"/","blocked"`) {
		p.Errorf("just after an edit, downloaded %q", got)
	}
	p.down.Store(true)
	p.insert("#")
	p.click("#csv")
	p.until(`text("#status").includes("does not answer")`)
}
