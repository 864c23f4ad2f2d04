package diff

import (
	"cmp"
	"strings"
	"testing"

	"github.com/robots/robots/internal/engine/dialect"
)

func editTexts(r Result) string {
	var texts []string
	for _, e := range r.Edits {
		texts = append(texts, e.Text)
	}
	return strings.Join(texts, "\n")
}

func TestRetypedRulesAreToldAsChanged(t *testing.T) {
	for _, c := range []struct{ bad, shown, who string }{
		{"Disalow: /a", "", "some crawlers"},
		{"DISSALLOW: /a", "", "some crawlers"},
		{"Disallow /a", "", "some crawlers"},
		{"Disalllow: /a", "", "crawlers"},
		{"Disallow/a", "", "crawlers"},
		{"Disallow：/a", "", "crawlers"},
		{"Dis\u200ballow: /a", "Dis<U+200B>allow: /a", "crawlers"},
		{"Disallow:\u00a0/a", "Disallow:<U+00A0>/a", ""},
		{"Disallow: /A", "", ""},
		{"# Disallow: /a", "", ""},
	} {
		shown := cmp.Or(c.shown, c.bad)
		if c.who != "" {
			shown += ", which " + c.who + " skip"
		}
		for _, rest := range []string{"", "\n# a new remark"} {
			bad, good := star+c.bad+"\nDisallow: /z", star+"Disallow: /a"+rest+"\nDisallow: /z"
			want := "Line 2 changed: Disallow: /a (was " + shown + ")"
			if got := editTexts(ask(t, bad, good)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
			want = "Line 2 changed: " + shown + " (was Disallow: /a)"
			if got := editTexts(ask(t, good, bad)); got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
	}
}

func TestEditTexts(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"Useragent: *\nDisallow: /a", star + "Disallow: /a",
			"Line 1 changed: User-agent: * (was Useragent: *, which some crawlers skip)"},
		{"User-agent: GTPBot\nDisallow: /", "User-agent: GPTBot\nDisallow: /",
			"Line 1 changed: User-agent: GPTBot (was User-agent: GTPBot)"},
		{star + "Disallow: a/\nDisallow: b/", star + "Disallow: /a/\nDisallow: /b/",
			"Line 2 changed: Disallow: /a/ (was Disallow: a/)\nLine 3 changed: Disallow: /b/ (was Disallow: b/)"},
		{star + "Disalow: /a\nDisallow: /z\nDisallow: /a", star + "Disalow: /a\nDisallow: /z", "Old line 4 removed: Disallow: /a"},
		{star + "Disallow: /p/\nDisallow: /z", star + "Disallow: /p\nDisallow: /z\n" + google + "Disallow: /p/\nDisallow: /y/y/y/",
			"Line 2 changed: Disallow: /p (was Disallow: /p/)\nLine 4 added: User-agent Googlebot, whose own rules replace any others"},
		{star + "Disallow: /profiles/\nDisallow: /x", star + "Disallow: /files/",
			"Line 2 added: Disallow: /files/\nOld line 2 removed: Disallow: /profiles/\nOld line 3 removed: Disallow: /x"},
		{google + "Disallow: /a\n" + star + "Disallow: /b\nDisallow: /c", google + "Disallow: /a\nDisallow: /b\nDisallow: /c",
			"Lines 3 and 4 came into force for more crawlers or URLs: /b and /c\nOld line 3 removed: User-agent: *"},
	} {
		if got := editTexts(ask(t, c.old, c.new)); got != c.want {
			t.Errorf("%q to %q:\ngot  %q\nwant %q", c.old, c.new, got, c.want)
		}
	}
}

// The rule that wins need not be the one that was moved, or removed.
func TestWinningByOrder(t *testing.T) {
	old, new := open(star+"Allow: /a\nDisallow: /a\nAllow: /a"), open(star+"Disallow: /a\nAllow: /a")
	firstMatch := dialect.Where(func(t dialect.Traits) bool { return t.FirstMatch && t.Allow })
	want := "Line 2 came into force for more crawlers or URLs: Disallow: /a"
	if got := editTexts(compare(t, old, new, firstMatch[0])); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
