package lint

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict/source"
)

// spelt writes out a file in which | ends a line and @ starts a User-agent line.
func spelt(text string) string {
	return strings.NewReplacer("|", "\n", "@", "User-agent: ").Replace(text)
}

func TestUnsafeFixesDoNoHarm(t *testing.T) {
	manyRules, manyGroups := "@*|", ""
	for _, letter := range "abcdefghijklmnopqrst" {
		manyRules += "Disallow: /" + string(letter) + "1/|"
		manyGroups += "|@Bot-" + string(letter) + "|Crawl-delay: 1|Allow: /x1|"
	}
	for _, c := range []struct{ why, text, want string }{
		{"a name lost in a comment", "@*|Disallow: /a||# scrapersUser-agent: BadBot|Disallow: /|", "@*|Disallow: /a||# scrapers|@BadBot|Disallow: /|"},
		{"a ban that never worked", "@*|Disallow: /a|Disalow /|Alow: /b|", "@*|Disallow: /a|Disalow /|Allow: /b|"},
		{"a group that never worked", "user-agnet: *|Disallow: /|", ""},
		{"a name that never worked", "@Goglebot|Disallow: /|", ""},
		{"the ban of a lesser crawler", "@GTPBot|Disallow: /|", "@GPTBot|Disallow: /|"},
		{"the pages of a static site", "@*|Disallow: .html|Disallow: .pdf|", "@*|Disallow: .html|Disallow: /*.pdf|"},
		{"bans on one line each", "@*|@A Disallow: /|@B Disallow: /|", "@*|Disallow:||@A|Disallow: /|@B|Disallow: /|"},
		{"stylesheets", "@*|Disallow: css/|Disallow: cart/|", "@*|Disallow: css/|Disallow: /cart/|"},
		{"another host's ban", "@*|Disallow: https://staging.example.com/|", ""},
		{"a search crawler's own rules", "@*|Disallow: /a||@Googlebot|Disallow: /b|", ""},
		{"copies without end", manyRules + manyGroups, ""},
	} {
		if c.want == "" {
			c.want = c.text
		}
		if got, _, err := fixedText(t, draft(spelt(c.text)), Options{}, true); err != nil || got != spelt(c.want) {
			t.Errorf("%s: got %q, %v", c.why, got, err)
		}
	}
}

func TestAWithheldFixSaysWhy(t *testing.T) {
	f := found(t, "agent-misspelt", spelt("@Goglebot|Disallow: /"))
	if len(f) != 1 || f[0].Fix != "" || !strings.Contains(f[0].Remedy, "blocks the whole site for Googlebot") {
		t.Errorf("got %+v", f)
	}
}

func TestAFixIsOfferedOnlyIfItGoesThrough(t *testing.T) {
	const merged = "||@msnbot|Crawl-delay: 9||@BadBot|Disallow: /|"
	for _, c := range []struct{ why, check, text, want string }{
		{"a sound repair", "groups-merge", "@*|Disallow: /cart/" + merged, Unsafe},
		{"a copy of a rule that has a finding", "groups-merge", "@*|Disallow: /wp-includes/" + merged, ""},
		{"a sound removal", "duplicate-rule", "@*|Disallow: /a/|Disallow: /a/|", Safe},
		{"a file past the size limit", "no-leading-slash", "@*|Disallow: a/|#" + strings.Repeat("x", syntax.MaxSize), ""},
	} {
		request := Request{Source: draft(spelt(c.text)), Options: Options{Hints: true}}
		result, _ := Run(t.Context(), request)
		at := slices.IndexFunc(result.Findings, func(f report.Finding) bool { return f.Check == c.check })
		if at < 0 {
			t.Fatalf("%s: no finding", c.why)
		}
		request.Fix, request.Check, request.Line = Unsafe, c.check, result.Findings[at].Line
		fixed, _ := Run(t.Context(), request)
		if offered := result.Findings[at].Fix; offered != c.want || (fixed.Fixes > 0) != (c.want != "") {
			t.Errorf("%s: %q is offered, and %d fixes are made", c.why, offered, fixed.Fixes)
		}
	}
}

// An examination is a Result whose findings keep their patches.
type examination struct {
	Result
	Findings []finding
}

func examined(ctx context.Context, src *source.Source, o Options) (examination, error) {
	result, findings, err := examine(ctx, src, o)
	return examination{result, findings}, err
}

func fixedText(t *testing.T, src *source.Source, o Options, unsafe bool) (text string, fixes int, err error) {
	request := Request{Source: src, Options: o, Fix: Safe}
	if unsafe {
		request.Fix = Unsafe
	}
	result, err := Run(t.Context(), request)
	if err != nil {
		return "", 0, err
	}
	return result.Source.Doc.Text, result.Fixes, nil
}
