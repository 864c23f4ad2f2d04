package polite_test

import (
	"errors"
	"testing"

	"github.com/robots/robots"
	"github.com/robots/robots/polite"
)

func TestAFirstProductWithoutAVersionMeetsItsBan(t *testing.T) {
	const header = "FigTree python-requests/2.31"
	for name, options := range map[string][]polite.Option{
		"header alone": nil,
		"a dialect":    {in(robots.Google)},
		"an agent":     {polite.WithAgent(robots.Agent{Name: header})},
	} {
		_, site := newGate(t, serving("User-agent: *\nAllow: /\n\nUser-agent: FigTree\nDisallow: /\n"))
		gate, err := polite.New(header, append(options, polite.WithTransport(site))...)
		if err != nil {
			t.Fatal(err)
		}
		if err := gate.Check(t.Context(), "https://shop.example/"); !errors.Is(err, polite.ErrDisallowed) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
