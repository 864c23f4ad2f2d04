package urllist

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// An outcome is all that a caller learns of a list.
type outcome struct {
	// items has "URL weight", or "line N: fault", for each.
	items, warnings []string
	err             error
}

func outcomeOf(list string, o Options) (got outcome) {
	o.Warn = func(warning string) { got.warnings = append(got.warnings, warning) }
	for item, err := range Read(strings.NewReader(list), o) {
		switch {
		case err != nil:
			got.err = err
		case item.Err != nil:
			got.items = append(got.items, fmt.Sprintf("line %d: %v", item.Line, item.Err))
		default:
			got.items = append(got.items, fmt.Sprint(item.Text, " ", item.Weight))
		}
	}
	return got
}

// wantItems wants exactly these items, and one warning that holds each of the phrases.
func wantItems(t *testing.T, got outcome, items []string, phrases ...string) {
	t.Helper()
	if got.err != nil || !slices.Equal(got.items, items) {
		t.Errorf("got %q, %v; want %q", got.items, got.err, items)
	}
	if !slices.EqualFunc(got.warnings, phrases, strings.Contains) {
		t.Errorf("warnings %q; want %q", got.warnings, phrases)
	}
}

func wantError(t *testing.T, got outcome, phrase string) {
	t.Helper()
	if got.err == nil || !strings.Contains(got.err.Error(), phrase) {
		t.Errorf("got %.80q, %v; want an error with %q", got.items, got.err, phrase)
	}
}

const ga4Title = "# ----------------------------------------\n# A shop\n# 20260301-20260331\n" +
	"# ----------------------------------------\n\n"

var twoPages = []string{"/boots 70", "/cart 30"}

var exports = map[string]struct {
	list     string
	warnings []string
}{
	"search console":   {list: "Top pages,Hits,CTR\n/boots,70,1.5%\n/cart,30,0%\n"},
	"unknown language": {list: "Suosituimmat sivut;Hits\n/boots;70\n/cart;30\n"},
	"ga4 exploration": {
		ga4Title + "Page path and screen class,Hits\n,100,Grand total\n/boots,70\n/cart,30\n",
		[]string{"1 row with no URL: line 7"},
	},
	"ga4, translated": {
		ga4Title + "Sivun polku,Hits\n,100,Kaikki yhteensä\n/boots,70\n/cart,30\n",
		[]string{"passed over 1 row with no URL: line 7"},
	},
	"ga4, not set": {
		ga4Title + "Landing page,Hits\n/boots,70\n(not set),9\n,2\n/cart,30\n",
		[]string{`passed over 2 rows with no URL: line 8 "(not set)" and line 9`},
	},
	"ga4, among other tables": {list: ga4Title + "Nth day,Users\n0000,5\n0001,6\n\n# Start date: 20260301\n" +
		"Page path,Hits\n/boots,70\n/cart,30\n\n# Start date: 20260301\nCountry,Users\nFI,11\n"},
	"another table of URLs": {
		ga4Title + "Page path,Hits\n/boots,70\n/cart,30\n\n# Start date: 20260301\nKind,Referrer\nlink,/r\n",
		[]string{`read only the table with column "Page path", not the URLs in line 12`},
	},
	"total last": {
		"URL,Hits\n/boots,70\n/cart,30\nTotal,100\n",
		[]string{`1 row with no URL: line 4 "Total"`},
	},
	"total first": {
		"Seite;Hits\nGesamtergebnis;100\n/boots;70\n/cart;30\n",
		[]string{`line 2 "Gesamtergebnis"`},
	},
	"total, other cell": {
		"Rank,URL,Hits\n1,/boots,70\nSubtotal,,70\n2,/cart,30\nGrand Total,,100\n",
		[]string{"2 rows with no URL: line 3 and line 5"},
	},
	"total, no label": {"URL,Hits\n/boots,70\n/cart,30\n,100\n", []string{"with no URL: line 4"}},
	"title block":     {list: "Pages report,,\nSite,https://x.test/,\nRows,2,\n,,\nId,URL,Hits\n1,/boots,70\n2,/cart,30\n"},
	"footnote":        {"URL,Hits\n/boots,70\n/cart,30\n\nExported on Monday\n", []string{`line 5 "Exported on Monday"`}},
	"joined exports":  {"URL,Hits\n/boots,70\nURL,Hits\n/cart,30\n", []string{"a page may be weighed twice"}},
	"inlinks": {
		"\ufeff\"Type\",\"Source\",\"Destination\",\"Hits\"\n\"Hyperlink\",\"/\",\"/boots\",\"70\"\n\"Image\",\"/\",\"/cart\",\"30\"\n",
		[]string{`took the URLs from column "Destination", not from "Source"; "column" takes another`},
	},
	"crawl": {
		"Canonical Link Element 1,Address,Redirect URL,Hits\n/c,/boots,,70\n/c,/cart,/r,30\n",
		[]string{`from column "Address", not from "Canonical Link Element 1" and "Redirect URL"`},
	},
	"referrer first": {"Referrer;URL;Hits\n/r;/boots;70\n/s;/cart;30\n", []string{`from column "URL", not from "Referrer"`}},
	"two unknown":    {"Vanha,Uusi,Hits\n/boots,/a,70\n/cart,/b,30\n", []string{`from column "Vanha", not from "Uusi"`}},
}

func TestExportsAsTheyAreDownloaded(t *testing.T) {
	for name, export := range exports {
		for packing, pack := range map[string]func(string) string{
			"text":    func(list string) string { return list },
			"windows": func(list string) string { return strings.ReplaceAll(list, "\n", "\r\n") },
			"gzip":    gzipped,
			"zip":     func(list string) string { return zipped("Pages.csv", list) },
		} {
			t.Run(name+"/"+packing, func(t *testing.T) {
				wantItems(t, outcomeOf(pack(export.list), Options{Weight: "hits"}), twoPages, export.warnings...)
			})
		}
	}
}

func TestAFaultyRowIsNotTakenForATotal(t *testing.T) {
	got := outcomeOf("URL,Hits\n/boots,70\nx.test/total,100\n,5\ncart,1\n/cart,30\n", Options{Weight: "Hits"})
	const notURL = "not a URL: start it with https:// or http://, or with / for a path"
	wantItems(t, got, []string{"/boots 70", "line 3: " + notURL, "/cart 30"},
		`passed over 2 rows with no URL: line 4 and line 5 "cart"`)

	got = outcomeOf("Client,Site\nA,a.example\nB,bexample\n", Options{Sites: true})
	wantItems(t, got, []string{"https://a.example 0", "line 3: " + notURL})
}

const overfull = "it may be cut short, as the row has more cells than others: put quotes around a cell that holds a ','"

func TestAnUnquotedSeparatorIsNamed(t *testing.T) {
	const list = "URL,Hits\n/a,b,70\n/cart,30\n"
	wantItems(t, outcomeOf(list, Options{}), []string{"line 2: " + overfull, "/cart 0"})
	wantItems(t, outcomeOf(list, Options{Weight: "Hits"}), []string{"line 2: " + overfull, "/cart 30"})

	// With no header, the other rows show it.
	wantItems(t, outcomeOf("1,/a,b\n2,/cart\n", Options{}), []string{"line 1: " + overfull, "/cart 0"})
	wantItems(t, outcomeOf("/a,b,70\n/cart,30\n", Options{Column: "1"}), []string{"line 1: " + overfull, "/cart 0"})
	wantItems(t, outcomeOf("/a,b,70\n/cart,30\n", Options{}), []string{"/a,b,70 0", "/cart,30 0"}, "there is no header")
}

func TestAColumnIsGivenByNameOrNumber(t *testing.T) {
	const list = "Type,Source URL,Destination\nlink,/from,/to\n"
	for _, column := range []string{"Source URL", " source_url", "2"} {
		wantItems(t, outcomeOf(list, Options{Column: column}), []string{"/from 0"})
	}
	wantItems(t, outcomeOf("/a,1\n/b,2\n", Options{Column: "1", Weight: "2"}), []string{"/a 1", "/b 2"})

	const there = `there are "Type", "Source URL" and "Destination"`
	wantError(t, outcomeOf(list, Options{Column: "Page"}), `no column is named "Page": `+there)
	wantError(t, outcomeOf(list, Options{Column: "4"}), there)
	wantError(t, outcomeOf(list, Options{Weight: "Clicks"}), `no column is named "Clicks": `+there)
	wantError(t, outcomeOf(list, Options{Weight: "Destination"}), "holds the URLs, not their weights")
	wantError(t, outcomeOf("/a\n/b\n", Options{Weight: "Clicks"}), `there is only "url"`)
	wantError(t, outcomeOf("\n", Options{Weight: "Clicks"}), `no column is named "Clicks"`)
	wantError(t, outcomeOf("Top queries,Clicks\nboots,5\nshoes,3\n", Options{}),
		`no column holds URLs, which start with https://, http:// or /: there are "Top queries" and "Clicks"`)
}

func TestHosts(t *testing.T) {
	const list = "https://x.test/a\nhttp://X.test:80/b\nhttps://bücher.test/c\n/d\n"
	all := []string{"https://x.test/a 0", "http://X.test:80/b 0", "https://bücher.test/c 0", "/d 0"}
	wantItems(t, outcomeOf(list, Options{}), all, "the URLs of x.test (2) and xn--bcher-kva.test (1); \"host\" keeps")
	wantItems(t, outcomeOf(list, Options{ManyHosts: true}), all)
	for _, host := range []string{"bücher.test", "XN--bcher-kva.test", "https://bücher.test/any"} {
		wantItems(t, outcomeOf(list, Options{Host: host}), all[2:], "passed over 2 URLs not on xn--bcher-kva.test: x.test (2)")
	}
	wantError(t, outcomeOf("https://www.x.test/\n", Options{Host: "x.test"}), "no URL is on x.test: the list has www.x.test (1)")
	wantError(t, outcomeOf(list, Options{Host: "x.test:port"}), `"host" "x.test:port"`)

	const paths = "Hostname,Page path\nx.test,/a\nblog.x.test,/b\n"
	wantItems(t, outcomeOf(paths, Options{}), []string{"/a 0", "/b 0"}, "blog.x.test (1) and x.test (1)")
	wantItems(t, outcomeOf(paths, Options{Host: "x.test"}), []string{"/a 0"}, "passed over 1 URL")
}

func TestItemsKeepTheirCells(t *testing.T) {
	var got [][]string
	for item := range Read(strings.NewReader("Report\n\nTitle;URL;\n5\" disk;/a;\n\"x;y\";/b;\n"), Options{}) {
		got = append(got, item.Header, item.Cells)
	}
	want := [][]string{{"Title", "URL"}, {`5" disk`, "/a", ""}, {"Title", "URL"}, {"x;y", "/b", ""}}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %q", got)
	}
}
