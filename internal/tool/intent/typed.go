package intent

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// This file reads values as people type them. A recipe's slips are refused. An intent file, being stored, gets a note.

// slips are the ways to type a path that would make a rule which matches nothing meant.
var slips = []struct {
	shape *regexp.Regexp
	cause string
}{
	{regexp.MustCompile(`^[A-Za-z]:[/\\]`), "it is a path on this computer, not on the site. " +
		"Git Bash makes one of any value that starts with /: put MSYS_NO_PATHCONV=1 before the command"},
	{regexp.MustCompile(`(?i)^(dis)?allow\s*:`), "give only the path, without the name of the rule"},
	{regexp.MustCompile(`^["'‘“]`),
		"the quotes became part of it: leave them out or, in cmd.exe, use plain double ones"},
	{regexp.MustCompile(`^\^|\\\.|\(.*\|.*\)|\[[^]]*\w-\w[^]]*][+*]|\{.*,.*}`), "crawlers would take it letter for " +
		"letter, since a pattern knows only * and a final $: write out each path"},
	{regexp.MustCompile(`\\`), `a URL has / between its folders, not \`},
	{regexp.MustCompile(`\s[/*]|[,;|]\s|/\s|[^*][,;|](/|\*[./])|[\w.?]/?\*[,;|]/|[/$][,;|]\w`),
		"it looks like several paths, " +
			"and as one rule would match none of them: give each on its own (a space in a path is written %20)"},
	{regexp.MustCompile(`[\w/],$|\w/;$`),
		"the mark at its end would be part of the rule: give each path on its own, without it"},
	{regexp.MustCompile(`^(\.\.?|~)/`), `a pattern starts at the top of the site, as in "/private/"`},
	{regexp.MustCompile(`^(//)?(www\.[\w.-]+|[\w.-]+\.(com|org|net))(/|$)|^[\w-]+(\.[\w-]+)+/`),
		"a pattern starts with / or *: leave out the host"},
	{regexp.MustCompile(`^\.\w+$`), `for every file of a kind, write a pattern such as "/*.pdf$"`},
}

var fileName = regexp.MustCompile(`^[^/*].*\.\w+$`)

func checkTypedPath(p string) error {
	if u, err := weburl.ParseAbsolute(p); err == nil && weburl.IsWeb(p) && checkText(p) == nil {
		if u.Target == "" || u.Target == "/" {
			return errors.New(`leave out the scheme and host: "/" is the whole site, and "/$" only its home page`)
		}
		return fmt.Errorf("leave out the scheme and host, as in %s", quote(u.Target))
	}
	if err := checkText(p); err != nil {
		return err
	}
	for _, slip := range slips {
		if slip.shape.MatchString(p) {
			return errors.New(slip.cause)
		}
	}
	err := checkPattern(p)
	if err != nil && fileName.MatchString(p) {
		return fmt.Errorf("%w; if the shell put this name in place of a *, put the pattern in quotes", err)
	}
	return err
}

// nextPattern is where a list that has lost its brackets goes on. No URL holds that, as it would have %20.
var nextPattern = regexp.MustCompile(`,\s+([/*])`)

// splitLists returns the patterns with each such list taken apart.
func splitLists(patterns []string) (all []string) {
	for _, p := range patterns {
		all = append(all, strings.Split(nextPattern.ReplaceAllString(p, "\n$1"), "\n")...)
	}
	return all
}

// tidied returns patterns without the spaces around them. One such as *.pdf gets the / that
// some crawlers need, which changes nothing for the rest.
func tidied(patterns []string) []string {
	patterns = slices.Clone(patterns)
	for i, p := range patterns {
		p = strings.Trim(p, " \u00a0")
		if rest := strings.TrimLeft(p, "*"); rest != p && !strings.HasPrefix(rest, "/") {
			p = "/" + p
		}
		patterns[i] = p
	}
	return patterns
}

// oddPatterns are taken as typed, since a site may have such URLs, but are more often slips.
var oddPatterns = []struct {
	shape *regexp.Regexp
	doubt string
}{
	{regexp.MustCompile(` `), "is taken for one path, and its space is written %20"},
	{regexp.MustCompile(`\w,\w`), "is taken for one path with a comma in it"},
	{regexp.MustCompile(`^/(var/www|srv/www|usr/share/nginx|root|Users/\w+)/|/(public_html|htdocs|wwwroot)/`),
		"may match no URL, since it looks like a folder on a disk: " +
			"a pattern is what follows the host in a page's address"},
	{regexp.MustCompile(`^//`), "matches only URLs with two slashes after the host"},
	{regexp.MustCompile(`\.\*`), "matches only URLs with a dot there: * alone matches anything"},
	{regexp.MustCompile(`\$.`), "matches only URLs with a $ there: only a final $ ends a pattern"},
}

// doubts names the first pattern of each odd kind.
func (r Recipe) doubts() (notes []string) {
	patterns := slices.Concat(r.Disallow, r.Allow)
	for _, odd := range oddPatterns {
		if at := slices.IndexFunc(patterns, odd.shape.MatchString); at >= 0 {
			notes = append(notes, quote(patterns[at])+" "+odd.doubt)
		}
	}
	for _, name := range r.Only {
		if !isAll(name) && !crawlers.IsClass(name) && crawlers.Named(name).Entry == nil {
			notes = append(notes, "no known crawler is called "+quote(name)+
				", and only one of just that name is admitted: robots agents lists the names")
		}
	}
	return notes
}

func checkTypedAgent(name string) error {
	return cmp.Or(crawlers.Several(name), crawlers.NearMiss(name), checkAgent(name))
}

var secondURL = regexp.MustCompile(`(?i)[\s,;]https?://`)

func checkTypedSitemap(address string) error {
	if secondURL.MatchString(strings.TrimSpace(address)) {
		return errors.New("it looks like several URLs: give each on its own")
	}
	return checkSitemap(address)
}
