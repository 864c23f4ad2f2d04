package intent_test

import (
	"strings"
	"testing"

	"github.com/robots/robots/internal/tool/intent"
	"github.com/robots/robots/internal/verdict/harm"
	"github.com/robots/robots/internal/verdict/source"
)

func TestAFailureIsAsWideAsTheRulesMakeIt(t *testing.T) {
	for _, c := range []struct {
		expect, rules string
		want          harm.Extent
	}{
		{"allowed: /", "Disallow: /", harm.All},
		{"allowed: /", "Disallow: /*/", harm.Most},
		{"allowed: /", "Disallow: /$", harm.Home},
		{"allowed: /", "Disallow: /assets/", harm.Assets},
		{"allowed: /, except: /admin/", "Disallow: /admin/\nDisallow: /a.pdf", harm.Corner},
		{"allowed: /shop/", "Disallow: /shop/\nDisallow: /$", harm.Section},
		{"allowed: /shop/", "Disallow: /shop/a.pdf\nDisallow: /admin/", harm.Corner},
		{"blocked: /", "Disallow:", harm.All},
		{"blocked: /", "Disallow: /\nAllow: /blog/", harm.Section},
		{"blocked: /cart/", "Disallow:", harm.Section},
	} {
		in, err := intent.Read(t.Context(), strings.NewReader("expect: [{agents: bingbot, "+c.expect+"}]"))
		if err != nil {
			t.Fatal(err)
		}
		file := source.New("", []byte("User-agent: *\n"+c.rules))
		report, err := intent.Test(t.Context(), intent.TestRequest{Intent: in, Source: file})
		if err != nil || report.Outcomes[0].Harm.Extent != c.want {
			t.Errorf("%s under %q: got %+v, %v", c.expect, c.rules, report.Outcomes, err)
		}
	}
}
