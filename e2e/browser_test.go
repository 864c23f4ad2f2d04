package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/robots/robots/internal/server"
)

func TestPage(t *testing.T) {
	chromium := startChromium(t)
	for name, test := range map[string]func(*tab){
		"fixes and undo":             fixesAndUndo,
		"redo and revert":            redoAndRevert,
		"hints and safe fixes":       hintsAndSafeFixes,
		"table by keyboard":          tableByKeyboard,
		"recipes":                    recipes,
		"settings alone":             settingsAlone,
		"tidy and copy":              tidyAndCopy,
		"paste":                      paste,
		"bytes are kept":             bytesAreKept,
		"other encodings":            otherEncodings,
		"legacy encodings":           legacyEncodings,
		"fetch":                      fetchSite,
		"text is never markup":       textIsNeverMarkup,
		"large file":                 largeFile,
		"stale answer is dropped":    staleAnswer,
		"phone":                      phone,
		"preview of a fix":           previewOfAFix,
		"folded lines":               foldedLines,
		"double clicks":              doubleClicks,
		"recipe errors":              recipeErrors,
		"keys undo and redo":         keysUndoAndRedo,
		"name of the file":           nameOfTheFile,
		"consequence first":          consequenceFirst,
		"enforcement":                enforcement,
		"work survives a reload":     workSurvives,
		"first stored version":       firstStoredVersion,
		"tabs share a workspace":     tabsShare,
		"storage fails":              storageFails,
		"edits are not replaced":     editsAreNotReplaced,
		"service returns":            serviceReturns,
		"answers of a site":          answersOfASite,
		"long fetched file":          longFetchedFile,
		"pasted list":                pastedList,
		"long export":                longExport,
		"list read another way":      listReadAnotherWay,
		"URLs without a figure":      urlsWithoutAFigure,
		"filters are lifted":         filtersAreLifted,
		"read-only until converted":  readOnlyUntilConverted,
		"undo after a slip":          undoAfterASlip,
		"recipe keeps its values":    recipeKeepsItsValues,
		"answer beside kept text":    answerBesideKeptText,
		"clear cancels a fetch":      clearCancelsAFetch,
		"sample is no baseline":      sampleIsNoBaseline,
		"lines of a preview":         linesOfAPreview,
		"refused fix":                refusedFix,
		"recipes mean it":            recipesMeanIt,
		"tidy tells how far it got":  tidyTellsHowFarItGot,
		"another host":               anotherHost,
		"odd clicks":                 oddClicks,
		"typing in a cell":           typingInACell,
		"CSV is never stale":         csvIsNeverStale,
		"sitemap as the list":        sitemapAsTheList,
		"downloads match commands":   downloadsAreTheCommands,
		"failed fetch takes nothing": failedFetchTakesNothing,
		"work beside the editor":     workBesideTheEditorIsKept,
		"bad crawler":                badCrawler,
	} {
		t.Run(name, func(t *testing.T) {
			p := openTab(t, chromium, server.Options{AllowPrivate: true})
			p.settle()
			test(p)
			p.want(`String(faults)`, "")
		})
	}
	t.Run("token given late", func(t *testing.T) {
		p := openTab(t, chromium, server.Options{Token: "a-long-enough-secret"})
		p.until(`document.activeElement.id == "token"`)
		p.keys(kb.Escape)
		p.until(`text("#findings .problem").includes("token")`)
		p.click("#unlock")
		p.keys("a-long-enough-secret" + kb.Enter)
		p.until(`text("#tally") && $("#catalogue option") && !/\w/.test(text("main .problem"))`)
	})
	t.Run("token", func(t *testing.T) {
		p := openTab(t, chromium, server.Options{Token: "a-long-enough-secret"})
		p.until(`document.activeElement.id == "token"`)
		p.keys("wrong" + kb.Enter)
		p.until(`$("#sign-in").open && text("#token-problem").includes("refused")`)
		p.keys("a-long-enough-secret" + kb.Enter)
		p.settle()
		p.want(`text("#tally")`, "1 error, 1 warning")
	})
}

func fixesAndUndo(p *tab) {
	p.want(`text(".line.error .number") + " " + text(".line.warning .number")`, "6 8")
	p.click(".finding .fix button")
	p.answer("Fix")
	p.until(`$("#text").value.includes("Disallow: /drafts/")`)
	p.settle()
	p.want(`text("#tally") + "; " + document.activeElement.id`, "1 warning; finding-list")
	p.want(`text("#proof") + " " + text("#change-list code")`, "1 change, and proved to be all. /drafts/")
	p.want(`text("#change-list .headline").includes("Disallow: /drafts/") + " " + text("#consequence").split(" are ")[1]`,
		"true now blocked from part of the site (/drafts/).")
	p.click("#undo")
	p.want(`text("#tally") + text("#change-count")`, "1 error, 1 warning")
	p.click("#fix-all")
	p.answer("Fix")
	// No fix takes pages away from Googlebot, so its warning stays.
	p.until(`text("#tally") == "1 warning" && $("#fix-all").hidden`)
	p.want(`text(".finding .about code")`, "named-group-drops-rules")
	p.do(chromedp.Focus("#text"), chromedp.KeyEvent("z", chromedp.KeyModifiers(kb.ModifierCtrl)))
	p.until(`text("#tally") == "1 error, 1 warning"`)
}

func redoAndRevert(p *tab) {
	const loaded, edited = "User-agent: *\nDisallow: a\n", "User-agent: *\nDisallow: /a\n"
	p.open(loaded)
	p.click("#fix-all")
	p.answer("Fix")
	p.until(fmt.Sprintf(`$("#text").value == %q`, edited))
	p.click("#tab-changes")
	for _, step := range [][2]string{{"#undo", loaded}, {"#redo", edited}, {"#revert", loaded}, {"#undo", edited}} {
		if p.click(step[0]); step[0] == "#revert" {
			p.answer("Revert")
		}
		p.want(`$("#text").value`, step[1])
	}
}

func hintsAndSafeFixes(p *tab) {
	p.open("User-agent: *\nDisallow: a\nDisallow: /b\nDisallow: /b\n")
	p.want(`String(text("#tally").includes("hint"))`, "false")
	p.click("#hints")
	p.until(`text("#tally").includes("hint")`)
	p.click("#fix-safe")
	p.until(`$("#fix-safe").hidden`)
	p.want(`$("#text").value`, "User-agent: *\nDisallow: a\nDisallow: /b\n")
}

func tableByKeyboard(p *tab) {
	p.do(chromedp.Focus("tbody .remove"))
	p.keys(kb.Tab + kb.ArrowDown + kb.ArrowRight)
	p.want(`text("#why")`, "bingbot may not fetch /checkout/pay, by line 3: Disallow: /checkout/")
	p.want(`text(".line.lit")`, "3Disallow: /checkout/")
	p.click("#add-agent")
	p.keys("CCBot")
	p.click("#add-url")
	p.keys("no URL")
	p.settle()
	p.want(`text("td:last-child .badge")`, "Blocked|Blocked|Blocked|Blocked|Invalid")
	p.click("tbody .remove")
	p.want(`text("td:nth-child(3) small")`, "line 3|line 4|no rule|see why")
	p.do(chromedp.Focus("#tab-access"))
	p.keys(kb.ArrowLeft)
	p.want(`$("[role=tabpanel]:not([hidden])").id`, "recipes")
}

func recipes(p *tab) {
	p.click("#tab-recipes")
	p.click("#recipe-apply")
	p.until(`/^\d+ blocked$/.test(text("#class-ai-training .counts"))`)
	p.want(`String($("#text").value.includes("Disallow: /account/"))`, "true")
	p.click("#recipe summary")
	for i, recipe := range []struct{ value, wrote string }{
		{"", "User-agent: GPTBot\n"},
		{"/tmp/", "Disallow: /tmp/\n"},
		{"BadBot", "User-agent: BadBot\nDisallow: /\n"},
		{"DuckDuckBot", "User-agent: DuckDuckBot\nDisallow:\n"},
		{"/a.html$", "Disallow: /\nAllow: /a.html$\n"},
		{"", "Disallow: /\nCrawl-delay: 2\n"},
		{"", "Disallow:\nCrawl-delay: 2\n"},
	} {
		p.click(fmt.Sprintf("#recipe-list label:nth-child(%d)", i+1))
		p.set("#delay", "2")
		if recipe.value != "" {
			p.do(chromedp.SendKeys("#recipe-values", recipe.value))
		}
		p.click("#recipe-new")
		p.answer("Write a new file")
		p.until(fmt.Sprintf(`text("#recipe-notes").startsWith("Done") && $("#text").value.includes(%q)`, recipe.wrote))
		p.want(`String($("#text").value.includes("/account/"))`, "false")
	}
}

func settingsAlone(p *tab) {
	const file = "User-agent: *\nDisallow: /a\n"
	p.open(file)
	p.click("#tab-recipes")
	p.click("#recipe-list label:last-child")
	p.click("#recipe-apply")
	p.until(`text("#recipe > .problem").startsWith("Give a sitemap")`)
	p.do(chromedp.SendKeys("#sitemap", "https://shop.example/s.xml"))
	p.eval(`$("#recipe-apply").click(); $("#recipe-apply").click(); ""`)
	p.until(`text("#recipe-notes").startsWith("Done")`)
	p.want(`$("#text").value`, file+"\nSitemap: https://shop.example/s.xml\n")
	p.want(`text("#recipe > .problem")`, "")

	p.want(`$("#sitemap").value`, "")
	p.set("#sitemap", "https://shop.example/left.xml")
	p.click("#recipe-list label:first-child")
	p.click("#recipe-new")
	p.answer("Write a new file")
	p.until(`$("#text").value.includes("GPTBot")`)
	p.want(`String($("#text").value.includes("Sitemap"))`, "false")
}

func tidyAndCopy(p *tab) {
	p.open("user-agent:*\ndisallow:/a\n")
	p.click("#tidy")
	p.until(`text("#proof") == "No change: proved for all URLs."`)
	p.eval(`navigator.clipboard.writeText = async text => window.copied = text; ""`)
	p.click("#copy")
	p.want(`copied`, "User-agent: *\nDisallow: /a\n")
}

func paste(p *tab) {
	p.eval(`$("#text").select(); ""`)
	p.paste("#text", "User-agent: *\r\nDisallow: /\r\n")
	p.settle()
	p.want(`text("#name, #facts, #change-count")`, "Pasted text|28 B · UTF-8 · CRLF|")
}

func bytesAreKept(p *tab) {
	for _, file := range []string{
		"\uFEFFUser-agent: *\r\nDisallow: /é\r\n",
		"User-agent: *\r\nAllow: /a\nDisallow: /b\rDisallow: /c",
		"User-agent: *\r\nDisallow: /a # é \uFFFD 🙂\x00\r\n",
	} {
		p.open(file)
		if got := p.download(); got != file {
			p.Errorf("opened %q, downloaded %q", file, got)
		}
		p.eval(`$("#text").focus(); $("#text").setSelectionRange(13, 13); ""`)
		p.keys(kb.Enter + "#")
		if got, want := p.download(), strings.Replace(file, "*", "*\r\n#", 1); got != want {
			p.Errorf("after an edit, downloaded %q, want %q", got, want)
		}
	}
}

func otherEncodings(p *tab) {
	// In windows-1251 these are two Cyrillic folders, which as U+FFFD would be one.
	const rules = "Disallow: /\xea\xe0\xf2/\nDisallow: /\xf1\xee\xed/\n"
	p.open("user-agent:*\n" + rules)
	p.want(`text("#warnings").split(".")[0]`, "This file is not UTF-8")
	p.set("tbody input", "/%EA%E0%F2/a")
	p.want(`text("tbody tr:first-child td:nth-child(2)")`, "Blockedline 2")
	p.click("#hints")
	p.want(`String(/duplicate|redundant/.test(text(".finding .about code")))`, "false")
	p.click("#tidy")
	p.until(`text("#status").endsWith("Convert it first.")`)
	if got := p.download(); got != "user-agent:*\n"+rules {
		p.Errorf("after Tidy, downloaded %q", got)
	}

	const utf16 = "\xff\xfe#\x00a\x00\r\x00\n\x00"
	p.open(utf16)
	p.want(`text("#warnings").split(",")[0]`, "opened.txt is UTF-16 text")
	if got := p.download(); got != utf16 {
		p.Errorf("downloaded %q", got)
	}
	p.click("#convert")
	p.answer("Fix")
	p.want(`$("#text").value + text("#warnings")`, "#a\n")
}

func fetchSite(p *tab) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "User-agent: *\nDisallow: / # caf\xe9\n")
	}))
	defer site.Close()
	p.do(chromedp.SendKeys("#site", site.URL+kb.Enter))
	p.until(fmt.Sprintf(`text("#name") == %q`, site.URL+"/robots.txt"))
	p.settle()
	p.want(`text("#class- .counts") + "; " + text("#warnings").split(".")[0]`, "1 blocked; This file is not UTF-8")
	if got := p.download(); !strings.HasSuffix(got, "caf\xe9\n") {
		p.Errorf("downloaded %q", got)
	}
}

func textIsNeverMarkup(p *tab) {
	const markup = "<mark>x</mark>"
	p.open("User-agent: *\nDisallow: /\n")
	p.insert("User-agent: " + markup + "\nDisallow: " + markup + "\nUser-agent: *\nAllow: /" + markup + "\nSitemap: " + markup + "\n")
	p.click("#add-url")
	p.keys("/" + markup)
	p.settle()
	p.click("tbody tr:last-child .cell")
	for _, place := range []string{"#lines", "#finding-list", "#why", "#change-list"} {
		p.want(fmt.Sprintf(`text(%q).includes(%q) ? "shown" : text(%[1]q)`, place, markup), "shown")
	}
	p.paste("#verdicts", "URL\t"+markup+"\tClicks\nhttps://a.example/"+markup+"\thttps://b.example/\t"+markup+"\n")
	p.until(fmt.Sprintf(`text("#list-notes").includes(%q)`, markup))
	p.want(`text("mark")`, "")
}

func largeFile(p *tab) {
	var file strings.Builder
	file.WriteString("User-agent: *\n")
	line := 2
	for ; file.Len() < 499<<10; line++ {
		fmt.Fprintf(&file, "Disallow: /folder/%d/\n", line)
	}
	p.open(file.String() + "Disallow: /checkout/\n")
	p.click("tbody tr:nth-child(2) .cell")
	p.want(`text(".line.lit")`, fmt.Sprint(line, "Disallow: /checkout/"))
	p.want(`String($("#lines").children.length < 50)`, "true")

	// What is typed after a click on the drawn line must land in that line.
	var x, y float64
	fmt.Sscan(p.eval(`{ const r = $(".line.lit").getBoundingClientRect(); [r.right - 50, r.top + 3].join(" ") }`), &x, &y)
	p.do(chromedp.MouseClickXY(x, y))
	p.keys("x")
	p.want(`$("#text").value.slice(-22)`, "Disallow: /checkout/x\n")
}

func staleAnswer(p *tab) {
	// The next answer about findings is held back, and cannot be cancelled.
	p.eval(`const send = fetch;
		window.fetch = async (url, options) => {
			if (url != "/v1/lint") return send(url, options);
			window.fetch = send;
			const answer = await (await send(url, {...options, signal: null})).json();
			return {status: 200, json: () => new Promise(resolve => window.release = () => resolve(answer))};
		}; ""`)
	p.insert("Dissallow: /\n")
	p.until(`window.release`)
	p.open("User-agent: *\nDisallow: /a\n")
	p.eval(`release(); ""`)
	p.want(`text("#tally")`, "none")
}

func phone(p *tab) {
	p.do(chromedp.EmulateViewport(360, 740))
	long := strings.Repeat("long", 60)
	p.insert("User-agent: " + long + "\nDisallow: " + long + "\nDisallow: /" + long + "\n")
	p.click("#class- summary")
	for _, name := range []string{"access", "changes", "recipes"} {
		p.click("#tab-" + name)
		p.want(`[...document.querySelectorAll("html, .card, [role=tabpanel], #finding-list")]
			.filter(e => e.scrollWidth > e.clientWidth).map(e => e.id || e.className || e.tagName).join()`, "")
	}
}
