package robots_test

import (
	"strings"
	"testing"

	"github.com/robots/robots"
)

func TestNames(t *testing.T) {
	// D means that the line addresses the crawler; see verdictCase.
	for _, c := range []struct{ value, name, want string }{
		{"OwlBot", "OwlBot", "DDDDD"},
		{"OWLBOT", "owlbot", "DDDDD"},
		{"OwlBot/2.0", "OwlBot", "DDADD"},
		{"OwlBot at night", "OwlBot", "DDADA"},
		{"WrenBot, OwlBot", "OwlBot", "AAADA"},
		{"Owl", "OwlBot", "AAAAD"},
		{"OwlBot-News", "OwlBot", "AAADA"},
		{"Owl9bot", "Owl9bot", "DADDD"},
		{"Owl9bot", "Owl", "ADADA"},
		{"Barn owl spider", "Barn owl spider", "DADDD"},
		{"\u212Aite", "Kite", "AAAAA"}, // the Kelvin sign
		{"* and others", "OwlBot", "DDAAA"},
		{"*Bot", "OwlBot", "AAAAA"},
		{"", "OwlBot", "AAAAA"},
		{"", "", "AAAAA"},
		{"*", "", "DDDDD"},
		{"Yandex", "YandexImages", "AAAAD"},

		{"OwlBot", "OwlBot/2.0", "DDDDD"},
		{"OwlBot", "OwlBot (+https://owl.example/)", "DDDDD"},
		{"OwlBot", "OwlBot/2.0 libfetch/7", "DDDDD"},
		{"OwlBot", "OwlBot libfetch/7", "DDDDD"},
		{"libfetch", "OwlBot libfetch/7", "AAAAD"},
		{"Barn", "Barn owl spider", "AAAAD"},
		{"libfetch", "OwlBot/2.0 libfetch/7", "AAAAA"},
		{"OwlBot", "Mozilla/5.0 (compatible; OwlBot/2.0; +https://owl.example/)", "DDDDD"},
		{"OwlBot", "Mozilla/5.0 (X11; Compatible; OwlBot)", "DDDDD"},
		{"Mozilla", "Mozilla/5.0 (compatible; OwlBot/2.0)", "AAAAA"},
		{"Barn owl spider", "Barn owl spider/4.0(+https://owl.example/)", "DDDDD"},
	} {
		file := parse("User-agent: " + c.value + "\nDisallow: /")
		if got := verdicts(file, robots.Agent{Name: c.name}, "/nest"); got != c.want {
			t.Errorf("User-agent: %q for %q: got %s, want %s", c.value, c.name, got, c.want)
		}
	}
}

func TestChoiceOfGroup(t *testing.T) {
	file := parse("User-agent: *\nDisallow: /all\n\nUser-agent: Wren\nDisallow: /wren\n\nUser-agent: Owl\nDisallow: /owl\n")
	for _, c := range []struct {
		name  string
		agent robots.Agent
		want  string
	}{
		{"zero agent", robots.Agent{}, "/all"},
		{"name before fallbacks", robots.Agent{Name: "Owl", Fallbacks: []string{"Wren"}}, "/owl"},
		{"fallbacks in their own order", robots.Agent{Name: "Jay", Fallbacks: []string{"Tit", "Owl", "Wren"}}, "/owl"},
		{"* comes last", robots.Agent{Name: "Jay", Fallbacks: []string{"Tit"}}, "/all"},
		{"named only, unnamed", robots.Agent{Name: "Jay", NamedOnly: true}, ""},
		{"named only, by a fallback", robots.Agent{Name: "Jay", Fallbacks: []string{"Wren"}, NamedOnly: true}, "/wren"},
	} {
		for _, c.agent.Dialect = range dialects {
			var got string
			for _, rule := range file.For(c.agent).Rules() {
				got += rule.Pattern
			}
			if got != c.want {
				t.Errorf("%s, %v: obeys %q, want %q", c.name, c.agent.Dialect, got, c.want)
			}
		}
	}
}

func TestDialectNames(t *testing.T) {
	for i, name := range []string{"rfc9309", "google", "yandex", "1996", "1994"} {
		if text, err := dialects[i].MarshalText(); err != nil || string(text) != name {
			t.Errorf("MarshalText = %q, %v; want %q", text, err, name)
		}
		var d robots.Dialect
		if err := d.UnmarshalText([]byte(strings.ToUpper(name))); err != nil || d != dialects[i] {
			t.Errorf("UnmarshalText(%q) gave %v, %v", name, d, err)
		}
	}
	d := robots.Yandex
	if err := d.UnmarshalText([]byte("owl")); err == nil || d != robots.Yandex {
		t.Errorf("an unknown name gave %v, %v; want an error and no change", d, err)
	}
}
