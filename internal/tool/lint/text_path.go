package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/harm"
)

var noLeadingSlash = &Check{
	Name: "no-leading-slash", Severity: report.Error,
	Summary: "A rule's path does not start with a slash.",
	Doc: "A rule is compared with the start of a URL's path, which is always `/`. One that starts with " +
		"anything but `/` or `*` matches nothing.",
	Bad:  "User-agent: *\nDisallow: private/\n",
	Good: "User-agent: *\nDisallow: /private/\n",
	run:  eachValue(findSlashless, findAbsoluteURL, findRegex, findSeveralPaths),
}

var absoluteURL = &Check{
	Name: "absolute-url", Severity: report.Error,
	Summary: "A rule holds a whole URL instead of a path.",
	Doc: "Rules are compared with the path alone, so one with a scheme or a host matches nothing. Another host " +
		"needs a robots.txt of its own.",
	Bad:  "User-agent: *\nDisallow: https://example.com/private/\n",
	Good: "User-agent: *\nDisallow: /private/\n",
	run:  eachValue(findAbsoluteURL),
}

var severalPaths = &Check{
	Name: "several-paths", Severity: report.Error,
	Summary: "A rule holds more than one path, or a space.",
	Doc: "Crawlers take the whole value for one path, which no URL has. Give each path a line. A space inside one " +
		"path is a warning: URLs have `%20` there, and Google and Yandex do not take one for the other.",
	Bad:  "User-agent: *\nDisallow: /cgi-bin/ /tmp/\n",
	Good: "User-agent: *\nDisallow: /cgi-bin/\nDisallow: /tmp/\n",
	run: func(p *pass) {
		eachValue(findSeveralPaths)(p)
		eachValue(findSpace, findSeveralPaths, findSlashless)(p)
	},
}

var hashCutsRule = &Check{
	Name: "hash-cuts-rule", Severity: report.Error,
	Summary: "A # inside a path starts a comment and shortens the rule.",
	Doc: "`Disallow: /#!/app` is read as `Disallow: /`, which blocks the whole site. " +
		"Crawlers never send the part of a URL after `#`, so no rule can match it. " +
		"Set a real comment off with a space. It is a warning unless a section or more is lost to search.",
	Bad:  "User-agent: *\nDisallow: /#!/app\n",
	Good: "User-agent: *\nDisallow: /app # the old client\n",
	run:  eachValue(findHash),
}

func startsPath(s string) bool { return s != "" && (s[0] == '/' || s[0] == '*') }

// isWholeSite reports whether a rule with this path matches every URL.
func isWholeSite(path string) bool {
	return path != "" && strings.Trim(strings.TrimPrefix(path, "/"), "*") == ""
}

// idle says what comes of a rule that decides no URL.
func idle(allow bool) string {
	if allow {
		return "allows nothing"
	}
	return "blocks nothing"
}

// idleRule starts the message on a rule that matches nothing.
func (l textLine) idleRule() string { return cite(l.code()) + " " + idle(l.Field == syntax.Allow) }

// weighed lowers an issue with a rule that was meant for some paths by how little comes of it: to a hint if other
// rules do the job, and to a warning if no search crawler reads it and it is no ban.
func (l textLine) weighed(i *issue, meant ...string) *issue {
	r := l.readersAt(l.n)
	// An Allow that is not needed now may be the exception to a Disallow above, which has the same fault.
	paired := l.Field == syntax.Allow && len(l.issues) > 0 && l.issues[len(l.issues)-1].severity != report.Hint
	undone := func(path string) bool {
		d := l.decide(l.policy(*r.first), sampleURL(path))
		return d.Allowed != (l.Field == syntax.Allow) || int(d.Rule.Line) == l.n
	}
	switch {
	case r.first != nil && meant != nil && !paired && !l.budget.Spent() && !slices.ContainsFunc(meant, undone):
		return l.fault(i.message, "remove the line: what it was meant to do holds without it").lowered(report.Hint)
	case r.who == harm.Others && !slices.ContainsFunc(meant, isWholeSite) && i.severity == "":
		return i.lowered(report.Warning)
	}
	return i
}

// sampleURL returns a URL that a rule with this path is meant to match.
func sampleURL(path string) string {
	return "/" + strings.TrimPrefix(strings.TrimSuffix(strings.ReplaceAll(path, "*", "0zq"), "$"), "/")
}

// fixPath is fixTo for a rule, weighed.
func (l textLine) fixPath(message string, paths ...string) *issue {
	return l.weighed(l.fixTo(message, paths...), paths...)
}

var fileExtension = regexp.MustCompile(`(?i)^\.(?:pdf|php|html?|aspx?|jsp|jpe?g|png|gif|svg|` +
	`css|js|json|xml|txt|docx?|xlsx?|zip|swf)\$?$`)

// frontController matches the one script that, on many sites, serves every page.
var frontController = regexp.MustCompile(`(?i)^(?:index|default)\.\w+\??\*?$`)

func findSlashless(l textLine) *issue {
	if !l.Field.IsRule() || l.value == "" || startsPath(l.value) {
		return nil
	}
	message := l.idleRule() + ", since every URL's path starts with a slash and this one does not"
	path := strings.TrimPrefix(strings.TrimLeft(strings.Trim(l.value, `"'“”‘’`), ": \t"), "./")
	path = strings.ReplaceAll(path, `\`, "/")
	switch {
	case strings.ContainsAny(path, " \t<") || strings.Trim(path, "$.") == "" ||
		slices.Contains([]string{"all", "none", "nothing", "null", "yes", "no"}, syntax.Fold(path)):
		return l.weighed(l.fault(message, "write the path that is meant, starting with /"))
	case startsPath(path):
		return l.fixPath(message, path)
	case path[0] == '?' || path[0] == '&' || fileExtension.MatchString(path) ||
		strings.Contains(path, "=") && !strings.ContainsAny(path, "/?"):
		return l.fixPath(message, "/*"+path)
	case frontController.MatchString(path):
		remedy := "write " + cite(l.Field.Key()+": /"+path) + " if no page that should be found has such a URL"
		return l.weighed(l.fault(message, remedy), "/"+path)
	}
	return l.fixPath(message, "/"+path)
}

// leadingOrigin matches a scheme and host, or a host that cannot be a file's name.
var leadingOrigin = regexp.MustCompile(`(?i)^(?:(?:https?|ftp)://[^/?\s]*|www\.[a-z0-9-]+\.[a-z.]+|` +
	`(?:[a-z0-9-]+\.)+(?:com|org|net|gov|edu)\b(?:\.[a-z]{2}\b)?|\d+\.\d+\.\d+\.\d+)`)

func findAbsoluteURL(l textLine) *issue {
	if !l.Field.IsRule() || l.value == "" || startsPath(l.value) {
		return nil
	}
	origin := leadingOrigin.FindString(l.value)
	if origin == "" {
		return nil
	}
	message := l.idleRule() + ", since crawlers compare a rule with the path alone, never the host"
	path := "/" + strings.TrimPrefix(l.value[len(origin):], "/")
	host := syntax.Fold(origin[strings.LastIndex(origin, "/")+1:])
	// The host is often a mirror or a staging site, and then the path would be blocked on the wrong one.
	if isWholeSite(path) || !l.mayBeOwn(host) {
		remedy := "write " + cite(l.Field.Key()+": "+path) + " in the robots.txt of " + words.Shorten(host, 80) +
			", and in no other: each host has its own"
		if isWholeSite(path) && l.Field == syntax.Disallow {
			remedy = "remove the line; only if that whole host should drop out of search, " + remedy
		}
		return l.weighed(l.fault(message, remedy))
	}
	return l.fixPath(message, path)
}

// mayBeOwn reports whether host is the file's own or, where that is not known, looks like a main site.
func (s *subject) mayBeOwn(host string) bool {
	if own := s.host(); own != "" {
		return weburl.Origin{Host: own}.SameSite(weburl.Origin{Host: host})
	}
	return strings.HasPrefix(host, "www.") || strings.Count(host, ".") == 1
}

// pathBreak matches what parts two paths, and the first byte of the second.
var pathBreak = regexp.MustCompile(`[,;]?[ \t]+(?:[,;|][ \t]+)?[/*]|[,;]/`)

func findSeveralPaths(l textLine) *issue {
	if !l.Field.IsRule() || !strings.ContainsAny(l.value, " \t,;") {
		return nil
	}
	const takenForOne = ", since crawlers take these paths for one, which no URL has"
	if bareList.MatchString(l.value) {
		paths := strings.Fields(strings.ReplaceAll(l.value, ",", " "))
		for i := range paths {
			paths[i] = "/" + strings.TrimPrefix(paths[i], "/")
		}
		return l.fixPath(l.idleRule()+takenForOne, paths...)
	}
	var paths []string
	from := 0
	for _, at := range pathBreak.FindAllStringIndex(l.value, -1) {
		paths, from = append(paths, l.value[from:at[0]]), at[1]-1
	}
	paths = append(paths, strings.TrimRight(l.value[from:], ",;"))
	// "/a /" and "/* /b" are one path with a stray space, and "/a,/" is one with a comma.
	isStray := func(path string) bool { return strings.Trim(path, "/*$") == "" || strings.HasPrefix(path, "// ") }
	if len(paths) == 1 || slices.ContainsFunc(paths, isStray) {
		return nil
	}
	message := l.idleRule() + takenForOne
	if strings.ContainsAny(strings.Join(paths, ""), " \t") {
		return l.weighed(l.fault(message, "give each path a line of its own, without the words between them"))
	}
	if !startsPath(paths[0]) {
		paths[0] = "/" + paths[0]
	}
	return l.fixPath(message, paths...)
}

// bareList matches several paths without their first slashes, as in "admin/ tmp/" and "admin, tmp".
var bareList = regexp.MustCompile(`^(?:\w[\w./-]*/(?:,?[ \t]+/?\w[\w./-]*/)+|` +
	`/?\w[\w./-]*/(?:,[ \t]+\w[\w./-]*)+|\w[\w./-]*(?:,[ \t]+/?\w[\w./-]*)+)$`)

func findSpace(l textLine) *issue {
	if !l.Field.IsRule() || !strings.ContainsAny(l.value, " \t") {
		return nil
	}
	message := l.idleRule() + " for Google and Yandex, since a URL has %20 where this path has a space"
	for _, sign := range []string{"/ ", " /", "* ", " *", " $", "\t"} {
		if strings.Contains(l.value, sign) {
			return l.fault(message,
				"remove the space, put # before a remark, or write %20 if the URL has one").lowered(report.Warning)
		}
	}
	escaped := strings.ReplaceAll(l.value, " ", "%20")
	return l.weighed(l.fixTo(message, escaped).lowered(report.Warning), escaped)
}

func findHash(l textLine) *issue {
	if !l.Field.IsRule() || !strings.Contains(l.doc.Slice(l.doc.Content(l.n)), "#") {
		return nil
	}
	comment := l.parts().Comment
	// A remark has several words, or a space before it. A fragment has neither,
	// though a remark may follow it.
	fragment, _, _ := strings.Cut(strings.ReplaceAll(l.doc.Slice(comment), "\t", " "), " #")
	fragment = strings.TrimRight(fragment, " ")
	isRoute := strings.HasPrefix(fragment, "#!") || strings.HasPrefix(fragment, "#/")
	isRemark := strings.Contains(fragment, " ") || strings.HasPrefix(fragment, "##") || l.value == ""
	if l.value != "" && comment.Start != l.Value.End || isRemark && !isRoute {
		return nil
	}
	i := &issue{
		span: subspan(comment, 0, len(fragment)), severity: report.Warning,
		remedy: "remove the rule, since crawlers never send what follows # in a URL; " +
			"before a real comment, put a space",
	}
	effect := "every URL that starts with " + words.Shorten(l.value, 80)
	switch {
	case l.value == "":
		effect = "this rule does nothing"
	case l.Field == syntax.Allow:
		effect += " is allowed"
	case isWholeSite(l.value):
		effect, i.severity = "the whole site is blocked", report.Error
	default:
		effect += " is blocked"
		if harm.OfPattern(dialect.RFC9309.Glob(l.value)) >= harm.Section && l.readersAt(l.n).who >= harm.Search {
			i.severity = report.Error
		}
	}
	if fragment == "#" && i.severity == report.Warning {
		i.severity = report.Hint // nothing was cut off
	}
	i.message = effect + ", since # starts a comment and crawlers read only " + cite(l.code())
	return i
}
