package cli_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/robots/robots/internal/tool/audit"
	"github.com/robots/robots/internal/tool/lint"
)

func TestManualListsEveryCheck(t *testing.T) {
	const page = "../../docs/checks.md"
	var text strings.Builder
	text.WriteString("# Checks\n\n<!-- Made from the checks themselves: go test ./internal/cli -run Manual -update -->\n\n" +
		"Each finding of `lint` and `audit` ends with the name of its check, such as `[no-leading-slash]`. Look it up here, or with\n" +
		"`robots lint --explain no-leading-slash`. Names are permanent.\n\n" +
		"An **error** means that the file does not do what it appears to, a **warning** that it probably does something unintended, and a\n" +
		"**hint** is tidiness, shown with `--all`.\n")
	for _, section := range []struct {
		command string
		checks  []*lint.Check
	}{{"lint", lint.Checks()}, {"audit", audit.Checks()}} {
		fmt.Fprintf(&text, "\n## [robots %s](%[1]s.md)\n\n| Check | Level | Finds |\n|---|---|---|\n", section.command)
		for _, c := range section.checks {
			fmt.Fprintf(&text, "| [%s](#%[1]s) | %s | %s |\n", c.Name, c.Severity, strings.ReplaceAll(c.Summary, "|", `\|`))
		}
		for _, c := range section.checks {
			text.WriteString("\n" + c.Explain())
		}
	}
	if *update {
		must(t, os.WriteFile(page, []byte(text.String()), 0o644))
	}
	if have, _ := os.ReadFile(page); string(have) != text.String() {
		t.Error("docs/checks.md is out of date: run this test with -update")
	}
}
