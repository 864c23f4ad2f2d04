package urllist

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// read returns each URL, or "!" for one that is bad.
func read(list string) (texts, warnings []string, err error) {
	for item, err := range Read(strings.NewReader(list), Options{Warn: func(w string) { warnings = append(warnings, w) }}) {
		if err != nil {
			return texts, warnings, err
		}
		if item.Err != nil {
			item.Text = "!"
		}
		texts = append(texts, item.Text)
	}
	return texts, warnings, nil
}

func TestListsAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("URL\tHits\r\n/a,b\t1\r\nhttps://x.test/ü\t2\r\n")
	for name, list := range map[string]string{
		"plain":             "/a,b\nhttps://x.test/ü\n",
		"windows":           "\ufeff/a,b\r\n\r\n  https://x.test/ü  ",
		"old mac":           "/a,b\rhttps://x.test/ü\r",
		"comments":          "# pages\n/a,b\n# more\nhttps://x.test/ü\n",
		"utf-16":            utf16,
		"one column":        "My pages\n\nURL\n\"/a,b\"\nhttps://x.test/ü\n",
		"commas":            "Top pages,Clicks\n\"/a,b\",3\nhttps://x.test/ü,4\n",
		"title, semicolons": "Crawl export;;\n;;\nId;Address;Title\n1;/a,b;\"two\nlines\"\n;;\n2;https://x.test/ü;5\" disk\n",
		"url in title":      "Site;https://x.test/\n\nId;URL\n1;/a,b\n2;https://x.test/ü\n",
		"foreign header":    "sep=;\nSeite;Klicks\n/a,b;1\nhttps://x.test/ü;2\n",
		"comma in heading":  "Sivu|Note, long|Hits\n/a,b|x, y|1\nhttps://x.test/ü|x, y|2\n",
		"tab in a cell":     "Type,URL\nLink\tmore,\"/a,b\"\nImage,https://x.test/ü\n",
		"no header":         "1;/a,b\n2;https://x.test/ü\n",
		"mixed line ends":   "/a,b\rhttps://x.test/ü\r\n",
		"joined lists":      "\ufeff/a,b\n\ufeffhttps://x.test/ü\n",
		"hash in a cell":    "Tag;URL\n#sale;/a,b\n# was;/c\n#N/A;https://x.test/ü\n",
		"quote after url":   "URL\tTitle\n/a,b\t\"Big\" sale\nhttps://x.test/ü\tx\n",
		"tabs":              "/a,b\t1\nhttps://x.test/ü\t2\n",
	} {
		got, warnings, err := read(list)
		if want := []string{"/a,b", "https://x.test/ü"}; err != nil || warnings != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %q, %v", name, got, warnings, err)
		}
	}
}

func TestABadURLSpoilsNoOther(t *testing.T) {
	for _, list := range []string{
		"not a url\n/a\n",
		"/" + strings.Repeat("x", 3<<20) + "\n/a\n",
		"/caf\xe9\n/a\n",
		"URL,Hits\nx.test/b,1\n/a,2\n",
		"URL,Hits\n\"/b\"x,1\n/a,2\n",
	} {
		if got, _, err := read(list); err != nil || !slices.Equal(got, []string{"!", "/a"}) {
			t.Errorf("%.30q: got %.30q, %v", list, got, err)
		}
	}
}

func TestAmbiguousCommasAreNamed(t *testing.T) {
	got, warnings, _ := read("/a,1\n/b,2\n")
	if !slices.Equal(got, []string{"/a,1", "/b,2"}) || len(warnings) != 1 {
		t.Errorf("got %q, %q", got, warnings)
	}
}

func TestUnreadableLists(t *testing.T) {
	for list, want := range map[string]string{
		"\x00\x01\x02": "not a text file",
		"PK\x03\x04":   "damaged or cut short",
		"URL,Hits\n/a,1\n\"" + strings.Repeat("x\n", 1<<20): "longer than 1 MiB",
	} {
		if _, _, err := read(list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: %v", list, err)
		}
	}
}

func TestAnOpenQuoteNamesTheLinesThatItSwallows(t *testing.T) {
	var faults []string
	for item := range Read(strings.NewReader("URL\tTitle\r\n/a\t\"Big\r\n/b\tx\r\n/c\tx\r\n"), Options{}) {
		faults = append(faults, fmt.Sprint(item.Line, ": ", item.Err))
	}
	if want := []string{"2: a quote is left open, so nothing is read from here to line 4"}; !slices.Equal(faults, want) {
		t.Errorf("got %q", faults)
	}
}

func TestAnUnknownHeadingIsToldHowToBeKnown(t *testing.T) {
	var hinted []int
	for item := range Read(strings.NewReader("\nSivu\n/a\nLoppu\n"), Options{}) {
		if strings.Contains(fmt.Sprint(item.Err), "rename it URL") {
			hinted = append(hinted, item.Line)
		}
	}
	if !slices.Equal(hinted, []int{2}) {
		t.Errorf("hints at lines %v", hinted)
	}
}

func TestSitesAsPeopleListThem(t *testing.T) {
	for _, list := range []string{
		"shop.example\nBücher.example:8080/a\n",
		"My sites\n\nDomain\r\nshop.example\r\n# later\r\nhttps://bücher.example:8080\r\n",
		"Client;Website;Contact\nShop Ltd;shop.example;web@shop.example\nBooks;bücher.example:8080;\n",
		"Client,Domain\nShop Ltd,SHOP.example\nBooks,bücher.example:8080\n",
	} {
		got := ""
		for item, err := range Read(strings.NewReader(list), Options{Sites: true, ManyHosts: true}) {
			got += fmt.Sprintln(item.URL.Origin, err, item.Err)
		}
		if want := "https://shop.example <nil> <nil>\nhttps://xn--bcher-kva.example:8080 <nil> <nil>\n"; got != want {
			t.Errorf("%q gives\n%s", list, got)
		}
	}
}

func TestURLsAboveAHeadingAreNoTitle(t *testing.T) {
	got, _, err := read("/a\n/b\nURL\n/c\n")
	if err != nil || !slices.Equal(got, []string{"/a", "/b", "!", "/c"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOneOddLineHidesNoURL(t *testing.T) {
	for list, want := range map[string][]string{
		"/a\nURL\n/b\n":           {"/a", "!", "/b"},
		"/a\n/b\nx,/c\n":          {"/a", "/b", "!"},
		"/a\n/shoes, red\n/c,1\n": {"/a", "/shoes, red", "/c,1"},
		"/a\n#old,/b\n/c,1\n":     {"/a", "/c,1"},
	} {
		if got, _, err := read(list); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", list, got, err)
		}
	}
	wantItems(t, outcomeOf("# of visits,Page\n1,/a\n2,/b\n", Options{Column: "Page"}), []string{"/a 0", "/b 0"})
}
