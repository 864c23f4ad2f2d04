package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	link       = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	unanchored = regexp.MustCompile(`[^\w -]`)
)

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md", "../../CHANGELOG.md") {
		for _, m := range link.FindAllStringSubmatch(proseOf(t, page), -1) {
			name, anchor, _ := strings.Cut(m[1], "#")
			target := page
			if name != "" {
				target = filepath.Join(filepath.Dir(page), name)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !anchorsOf(proseOf(t, target))[anchor] {
				t.Errorf("%s links to %s, which is not there", filepath.Base(page), m[1])
			}
		}
	}
}

func proseOf(t *testing.T, page string) string {
	text, err := os.ReadFile(page)
	must(t, err)
	return fence.ReplaceAllString(string(text), "")
}

// anchorsOf names headings as GitHub does.
func anchorsOf(prose string) map[string]bool {
	anchors := map[string]bool{}
	for _, m := range heading.FindAllStringSubmatch(prose, -1) {
		title := strings.ToLower(link.ReplaceAllString(m[1], ""))
		anchors[strings.ReplaceAll(unanchored.ReplaceAllString(title, ""), " ", "-")] = true
	}
	return anchors
}
