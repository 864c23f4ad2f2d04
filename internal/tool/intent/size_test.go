package intent_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/tool/intent"
	"github.com/robots/robots/internal/verdict/source"
)

const folders = 5000

func numbered(n int, format string) []string {
	values := make([]string, n)
	for i := range values {
		values[i] = fmt.Sprintf(format, i)
	}
	return values
}

// A longIntent is a way to ask for thousands of folders, and the number of rules that it needs.
type longIntent struct {
	text   string
	recipe intent.Recipe
	rules  int
}

func longIntents() map[string]longIntent {
	each := numbered(folders, "/f%d/")
	mixed := numbered(folders/2, "- {agents: all, blocked: /a%[1]d/}\n- {agents: all, allowed: /b%[1]d/}\n")
	return map[string]longIntent{
		"one":        {text: "expect:\n- agents: all\n  blocked: [" + strings.Join(each, ",") + "]", rules: folders},
		"mixed":      {text: "expect:\n" + strings.Join(mixed, ""), rules: folders / 2},
		"flags":      {recipe: intent.Recipe{Disallow: each}, rules: folders},
		"nested":     {recipe: intent.Recipe{Disallow: numbered(folders, "/f%d")}, rules: 10},
		"exceptions": {recipe: intent.Recipe{Disallow: each, Allow: numbered(500, "/f%d/x")}, rules: folders + 500},
		"aliases":    {text: "expect: [&a {agents: all, blocked: /a}" + strings.Repeat(",*a", 80_000) + "]", rules: 1},
	}
}

func (c longIntent) prove(t testing.TB) {
	var base *intent.Intent
	var err error
	if c.text != "" {
		base, err = intent.Read(t.Context(), strings.NewReader(c.text))
	}
	if err != nil {
		t.Fatal(err)
	}
	got, err := intent.Generate(t.Context(), intent.Request{Intent: base, Recipe: c.recipe})
	if rules := strings.Count(got.Text, "llow: /"); err != nil || rules != c.rules {
		t.Fatalf("got %d rules, %v", rules, err)
	}
	in, _ := intent.OfRecipe(c.recipe, t.Context(), base)
	report, err := intent.Test(t.Context(), intent.TestRequest{Intent: in, Source: source.New("", []byte(got.Text))})
	if failed, undecided := report.Tally(); err != nil || failed+undecided > 0 {
		t.Fatalf("%d failed, %d undecided, %v", failed, undecided, err)
	}
}

func TestLongIntentsFitTheBudget(t *testing.T) {
	for name, c := range longIntents() {
		t.Run(name, func(t *testing.T) { c.prove(t) })
	}
}

func BenchmarkGenerateAndTest(b *testing.B) {
	for name, c := range longIntents() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c.prove(b)
			}
		})
	}
}

func TestAContradictionIsFoundAmongThousands(t *testing.T) {
	for _, last := range []string{"/a77/x", "/%6177/x", "/*7/", "/"} {
		text := longIntents()["mixed"].text + "- {agents: GPTBot, allowed: " + last + "}"
		_, err := intent.Read(t.Context(), strings.NewReader(text))
		if err == nil || !strings.Contains(err.Error(), "line 5002 (allowed "+last+") contradicts") {
			t.Errorf("%s: got %v", last, err)
		}
	}
}

func TestNothingIsWrittenOnceTheCallerHasGone(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := intent.Generate(ctx, intent.Request{Recipe: intent.Recipe{Disallow: []string{"/a"}}})
	if !errors.Is(err, prove.ErrUndecided) {
		t.Errorf("got %v", err)
	}
}
