package intent_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"github.com/robots/robots/internal/tool/intent"
	"github.com/robots/robots/internal/verdict/source"
)

func TestFaultyIntentNamesItsLine(t *testing.T) {
	const head = "expect:\n  - agents: [all]\n"
	for text, want := range map[string]string{
		"":                                   "the intent is empty",
		"expect: []":                         "line 1: expect wants a list",
		"novel: 1\nversion: 2":               "line 2: version 2 needs a newer",
		"sitemaps: /sitemap.xml":             "line 1: sitemaps \"/sitemap.xml\": a sitemap needs a whole URL",
		"expect:\n  - closed: /":             "line 2: the expectation has no agents",
		"```yaml\nexpect:\n```":              "line 1: ``` is a Markdown fence",
		"expect:\n  - agents: [ai-trainng]":  "did you mean ai-training?",
		"expect:\n  - agents: [*]":           `line 2: YAML gives a leading * a meaning of its own`,
		"expect:\n  - agents: \"A\\nB\"":     "line break",
		"expect:\n  - agents: GPTBot, CCBot": "want one name",
		head:                                 "line 2: the expectation is empty",
		head + "    close: [/a]":             `line 3: unknown key "close"`,
		head + "    closed: []":              "line 3: closed is empty",
		head + "    closed: {a: b}":          "line 3: closed wants a string",
		head + "    closed: [cart]":          `line 3: closed "cart": a pattern starts with / or *`,
		head + "    closed: [*.pdf]":         `line 3: YAML gives a leading *`,
		head + "    closed: [/a#b]":          "write %23",
		head + "    closed: [/a, #b]":        "line 3: # starts a comment",
		head + "    closed: #b":              "line 3: closed has an empty value",
		head + "    open: /a\n    open: /b":  "line 4: open is given twice",
		head + "    open: /a\n---\na: b":     "line 4: a second YAML document",
		head + "    closed: /a\n  - agents: Yandex\n    open: /ab": "line 4 (allowed /ab) contradicts line 2 (blocked /a): /ab cannot",
		strings.Repeat("#", intent.MaxSize+1):                      "limit of 256 KiB",
	} {
		if _, err := intent.Read(t.Context(), strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
	}
}

func TestExampleMeetsItsIntent(t *testing.T) {
	text, _ := os.ReadFile("../../../examples/intent.yaml")
	body, _ := os.ReadFile("../../../examples/robots.txt")
	in, err := intent.Read(t.Context(), bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	result, err := intent.Test(t.Context(), intent.TestRequest{Intent: in, Source: source.New("", body)})
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range result.Outcomes {
		if !o.OK {
			t.Errorf("%+v", o)
		}
	}
}
