package history

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/internal/crawl/archive"
)

const (
	open = "User-agent: *\nDisallow: /cart\n"
	shut = "User-agent: *\nDisallow: /\n"
)

func day(n int) time.Time { return time.Date(2026, 1, n, 0, 0, 0, 0, time.UTC) }

// archived asks about a site that gave one answer a day: a status, or the text of a file.
func archived(t *testing.T, answers ...any) Request {
	r := Request{Archive: filepath.Join(t.TempDir(), "a.db"), Site: "shop.example"}
	stored, err := archive.Create(r.Archive)
	if err != nil {
		t.Fatal(err)
	}
	defer stored.Close()
	err = stored.Write(func(tx *archive.Tx) error {
		for i, given := range answers {
			answer := archive.Answer{Status: 200}
			switch given := given.(type) {
			case int:
				answer.Status = given
			case string:
				answer.Body = tx.Keep(archive.NewBody([]byte(given)))
			}
			tx.Add("https://shop.example", day(i+1), answer)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestWhichSnapshotsAreVersions(t *testing.T) {
	for name, c := range map[string]struct {
		answers    []any
		all        bool
		days       []int
		passedOver int
		troubled   time.Time
		incomplete bool
	}{
		"a comment":              {answers: []any{open, open + "# note\n", shut}, days: []int{1, 3}},
		"no file, or an empty":   {answers: []any{404, "", shut}, days: []int{1, 3}},
		"an outage that is over": {answers: []any{open, 503, open}, days: []int{1}, passedOver: 1},
		"the same, with all":     {answers: []any{open, 503, open}, all: true, days: []int{1, 2, 3}},
		"an outage that lasts":   {answers: []any{open, 503, 500}, days: []int{1}, passedOver: 2, troubled: day(2)},
		"a refusal that is over": {answers: []any{open, 403, open}, days: []int{1}, passedOver: 1},
		"a refusal that lasts":   {answers: []any{open, 503, 403}, days: []int{1, 3}, passedOver: 1, incomplete: true},
	} {
		request := archived(t, c.answers...)
		request.All = c.all
		var days []int
		request.Version = func(v Version) error {
			days = append(days, v.Time.Day())
			return nil
		}
		got, err := Run(t.Context(), request)
		if err != nil || !slices.Equal(days, c.days) || got.PassedOver != c.passedOver ||
			!got.TroubledSince.Equal(c.troubled) || got.Incomplete != c.incomplete {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}

func TestAPageFlipsOnlyWhenItsVerdictDoes(t *testing.T) {
	request := archived(t, open, open+"Disallow: /x\n", shut, "User-agent: Googlebot\nDisallow: /sale\n")
	request.Site = "https://shop.example/sale/"
	var flips []string
	request.Flips = func(together []Flip) error {
		for _, flip := range together {
			flips = append(flips, fmt.Sprint(flip.Time.Day(), flip.Allowed))
		}
		return nil
	}
	got, err := Run(t.Context(), request)
	if err != nil || !slices.Equal(flips, []string{"1 true", "3 false", "4 true"}) {
		t.Errorf("flips %q: %v", flips, err)
	}
	if !slices.Contains(got.Differing, "Googlebot") {
		t.Errorf("the verdict differs for %q", got.Differing)
	}
}

func TestRefusals(t *testing.T) {
	file := archived(t, 503).Archive
	for want, request := range map[string]Request{
		"only outages":         {Archive: file, Site: "shop.example"},
		"whose history":        {Archive: file},
		"has no robots.txt of": {Archive: file, Site: "blog.example"},
		"of its own":           {Archive: file, Site: "shop.example", Page: "https://blog.example/"},
	} {
		if _, err := Run(t.Context(), request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestTheLogStopsAtACopyAndKeepsADeletion(t *testing.T) {
	const log = "c4 40\n\n:100644 000000 b3 00 D\trobots.txt\n" +
		"c3 30\n\n:100644 100644 b2 b3 M\trobots.txt\n" +
		"c2 20\n\n:100644 100644 b1 b2 C090\tother.txt\trobots.txt\n" +
		"c1 10\n\n:000000 100644 00 b1 A\tother.txt\n"
	at := func(second int64) time.Time { return time.Unix(second, 0).UTC() }
	want := []commit{{"c2", at(20), "b2"}, {"c3", at(30), "b3"}, {"c4", at(40), ""}}
	if got := parseLog(log); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
