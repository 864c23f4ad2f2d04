package urllist

import (
	"fmt"
	"strings"
	"testing"
)

// weighed gives pages /0, /1 and so on the weights, with tabs, which say nothing of a decimal mark.
func weighed(weights ...string) string {
	list := "URL\tValue\n"
	for i, weight := range weights {
		list += fmt.Sprintf("/%d\t%s\n", i, weight)
	}
	return list
}

func TestWeightsInLocalSpellings(t *testing.T) {
	for spelling, want := range map[string]float64{
		"1234": 1234, "1,234.5": 1234.5, "1.234,5": 1234.5, "1 234,5": 1234.5, "1\u00a0234": 1234, "1\u202f234,5": 1234.5,
		"1'234.5": 1234.5, "1’234": 1234, "1,234,567": 1234567, "1.234.567": 1234567, "12,34,567": 1234567,
		"0,125": 0.125, "0.125": 0.125, "1234,567": 1234.567, ".5": 0.5, "1.5E+3": 1500, "1,5e3": 1500, "1.200E+03": 1200,
		"12,5 %": 12.5, "$1,234.50": 1234.5, "1.234,50 €": 1234.5, "R$ 5": 5, "1.5K": 1500, "2,5 Mio.": 2.5e6,
		"+3": 3, "": 0, "-": 0, "–": 0,
	} {
		t.Run(spelling, func(t *testing.T) {
			wantItems(t, outcomeOf(weighed(spelling), Options{Weight: "Value"}), []string{fmt.Sprint("/0 ", want)})
		})
	}
}

func TestABadWeightNamesItsRow(t *testing.T) {
	for fault, weights := range map[string][]string{
		"is not a number": {"n/a", "NaN", "Inf", "#DIV/0!", "0x10", "1_000", "12 34", "1,2,3", "1.234,567.8", "2026-01-31", "(5"},
		"is negative":     {"-5", "−5", "(5)", "$-5"},
		"is too large":    {"1e999"},
	} {
		for _, weight := range weights {
			want := fmt.Sprintf(`line 3: its weight %q, in column "Value", %s`, weight, fault)
			wantItems(t, outcomeOf(weighed("1", weight, "2"), Options{Weight: "Value"}), []string{"/0 1", want, "/2 2"})
		}
	}
}

func TestOneDecimalMarkHoldsForAColumn(t *testing.T) {
	value := Options{Weight: "Value"}
	wantItems(t, outcomeOf(weighed("1.234", "7", "0,5"), value), []string{"/0 1234", "/1 7", "/2 0.5"})
	wantItems(t, outcomeOf(weighed("1.234", "7", "0.5"), value), []string{"/0 1.234", "/1 7", "/2 0.5"})
	wantItems(t, outcomeOf(weighed("0.5", "0,5"), value), []string{
		"/0 0.5", `line 3: its weight "0,5", in column "Value", is not a number with the decimal mark "."; "decimal_mark" gives another`,
	})

	// The row that decides may come long after the sample.
	got := outcomeOf(weighed(strings.Fields(strings.Repeat("1.234 ", 3*sampleRows)+"0.5")...), value)
	if len(got.items) != 3*sampleRows+1 || got.items[0] != "/0 1.234" || got.warnings != nil {
		t.Errorf("got %d items from %q, and %q", len(got.items), got.items[0], got.warnings)
	}
}

func TestAnAmbiguousWeightIsSaidSo(t *testing.T) {
	wantItems(t, outcomeOf(weighed("7", "1.234"), Options{Weight: "Value"}), []string{"/0 7", "/1 1234"},
		`column "Value" does not show its decimal mark, so "1.234" in line 3 is read as 1234; "decimal_mark" . reads it as 1.234`)
	wantItems(t, outcomeOf("URL,Value\n/a,1.234\n", Options{Weight: "Value"}), []string{"/a 1.234"}, "is read as 1.234")
	wantItems(t, outcomeOf("URL,Clicks\n/a,1.234\n", Options{Weight: "Clicks"}), []string{"/a 1234"}, "is read as 1234")
	wantItems(t, outcomeOf(weighed("1.234"), Options{Weight: "Value", DecimalMark: "."}), []string{"/0 1.234"})
	wantItems(t, outcomeOf(weighed("1.234"), Options{Weight: "Value", DecimalMark: ","}), []string{"/0 1234"})
	wantError(t, outcomeOf(weighed("1"), Options{Weight: "Value", DecimalMark: ";"}), `want "." or ","`)

	// Another column leaves no doubt.
	wantItems(t, outcomeOf("URL\tValue\tCTR\n/a\t1.234\t2,5 %\n", Options{Weight: "Value"}), []string{"/a 1234"})
}

func TestABoundCountsAsNothing(t *testing.T) {
	wantItems(t, outcomeOf(weighed("<10", "12"), Options{Weight: "Value"}), []string{"/0 0", "/1 12"}, `counts as 0: line 2 "<10"`)
}

func TestAColumnOfTrafficIsGuessed(t *testing.T) {
	for _, c := range []struct {
		list, heading   string
		items, warnings []string
	}{
		{"Page,Views,Clicks\n/boots,1,70\n/cart,2,30\n", "Clicks", twoPages, nil},
		{"Page,Last 3 months Clicks,Previous 3 months Clicks\n/boots,70,1\n/cart,30,2\n", "Last 3 months Clicks", twoPages, nil},
		{"Page,Clicks\n/a,8\n/b,n/a\n", "Clicks", []string{"/a 8", "/b 0"}, []string{`counts as 0: line 3 "n/a"`}},
		{"Page,Clicks,Average clicks\n/a,many,3\n", "", []string{"/a 0"}, nil},
	} {
		heading := ""
		wantItems(t, outcomeOf(c.list, Options{GuessWeight: func(h string) { heading = h }}), c.items, c.warnings...)
		if heading != c.heading {
			t.Errorf("took %q of %q", heading, c.list)
		}
	}
}
