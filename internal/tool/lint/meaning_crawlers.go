package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/verdict/crawlers"
)

var (
	// Words count only as a whole file or folder name: /backup-software is a product page.
	secretPath = regexp.MustCompile(`(?i)[^/]\.(sql(\.(gz|zip|bz2))?|bak|dump|key|p12|pfx|kdbx)\$?$|` +
		`/(\.env|\.git|\.svn|\.htpasswd|\.aws|\.ssh|id_rsa|[\w.-]*(key|priv\w*)\.pem|` +
		`_?(db|sql|site|database)?[_-]?(backups?|dumps?)([_-]?(db|old|\d[\d_-]*))?|` +
		`secrets|credentials|api[_-]?keys|private[_-]?keys?)(/|\$?$|\.(zip|tar|tgz|gz|7z|rar|txt|json|ya?ml|csv))|` +
		`/(passwords?|passwd|secret)\.(txt|csv|xlsx?|json|ya?ml)`)
	// secretWords has a part of every secretPath. Most paths have none, and are spared that slow expression.
	secretWords = strings.Fields("sql bak dump key p12 pfx kdbx /. id_rsa .pem backup secret credentials passw")
	adminPath   = regexp.MustCompile(`(?i)^/(wp-admin|admin|administrator|phpmyadmin|cpanel)/?$`)
)

var revealsSecrets = &Check{
	Name: "reveals-secrets", Severity: report.Warning,
	Summary: "A rule points at backups, dumps or keys.",
	Doc: "Anyone can read robots.txt, and it protects nothing: scanners read it to learn where to look. Take such " +
		"files off the server or put them behind a login, and remove the rule. Stock admin folders, which everyone " +
		"guesses anyway, are a hint.",
	Bad:  "User-agent: *\nDisallow: /backups/customers.sql\n",
	Good: "User-agent: *\nDisallow: /*.sql$\n",
	run: func(p *pass) {
		for _, n := range p.lines(syntax.Disallow) {
			// A pattern with a wildcard inside gives no place away.
			path := strings.TrimRight(p.doc.Value(n), "*")
			if strings.ContainsAny(path, "*?") {
				continue
			}
			i := issue{
				line: n, span: p.doc.Line(n).Value,
				remedy: "take it off the server or put it behind a login, and remove the rule",
			}
			folded := syntax.Fold(path)
			mayBeSecret := slices.ContainsFunc(secretWords, func(w string) bool { return strings.Contains(folded, w) })
			switch {
			case mayBeSecret && secretPath.MatchString(path):
				i.message = "anyone who reads the file is pointed to " + words.Shorten(path, 80) +
					", and no rule stops them fetching it"
			case adminPath.MatchString(path):
				i.severity, i.remedy = report.Hint, "make sure that it needs a login"
				i.message = "this rule blocks " + path + " only for crawlers that obey robots.txt"
			default:
				continue
			}
			p.report(i)
		}
	},
}

var parsersDisagree = &Check{
	Name: "parsers-disagree", Severity: report.Hint,
	Summary: "Today's crawlers give a URL different verdicts under the same rules.",
	Doc: "Google or Yandex reads these lines otherwise than RFC 9309 does. " +
		"`robots diff FILE --dialect rfc9309 --dialect yandex` lists every such difference.",
	Bad:  "User-agent: *\nDisallow: /*/private/\nAllow: /products/\n",
	Good: "User-agent: *\nDisallow: /private/\nAllow: /products/\n",
	run: func(p *pass) {
		for _, d := range dialect.Current {
			if d == dialect.RFC9309 {
				continue
			}
			readers := those(p.members, func(m crawlers.Crawler) bool { return m.Agent.Dialect == d })
			bothReadings := func(m crawlers.Crawler) string { return p.file.Key(m) + p.file.Key(m.In(dialect.RFC9309)) }
			for _, cohort := range crawlers.FoldBy(readers, bothReadings) {
				if !p.budget.Spent() {
					p.reportDisagreements(cohort)
				}
			}
		}
	},
}

func (p *pass) reportDisagreements(cohort []crawlers.Crawler) {
	const enough = 50
	verdicts, found := map[bool]string{true: "allowed", false: "blocked"}, 0
	standard, own := p.policy(cohort[0].In(dialect.RFC9309)), p.policy(cohort[0])
	for c, err := range prove.Diff(standard, own, prove.Scope{Except: []string{dialect.RobotsTxt + "$"}}, p.budget) {
		found++
		if !p.decided(err) || found > enough {
			return
		}
		line, by := c.Old.Line, "no rule matches"
		if c.New.Line > 0 {
			line, by = c.New.Line, "this line decides"
		} else if line == 0 {
			continue
		}
		p.report(issue{
			line: int(line), url: c.URL,
			message: fmt.Sprintf("%s is %s under rfc9309 but %s for %s, since under %s %s",
				words.Shorten(c.URL, 80), verdicts[c.Old.Allow], verdicts[c.New.Allow], whom(cohort), own.Dialect, by),
			remedy: "see both readings with robots check --dialect all, and reword the rules until they agree",
		})
	}
}

var unenforceable = &Check{
	Name: "unenforceable", Severity: report.Hint,
	Summary: "A rule is meant for a crawler that it does not bind.",
	Doc: "Some fetchers, mostly those that act for one user, are known not to obey robots.txt: only the server can " +
		"refuse them. Others, such as AdsBot-Google, ignore the `*` group and must be named.",
	Bad:  "User-agent: Perplexity-User\nDisallow: /\n",
	Good: "User-agent: PerplexityBot\nDisallow: /\n",
	run: func(p *pass) {
		var unbound []crawlers.Crawler
		for _, m := range p.members {
			choice := p.file.Choose(m)
			if m.Agent.NamedOnly && choice.Name == "" {
				unbound = append(unbound, m)
			}
			if m.IgnoresRobotsTxt() && choice.Name == m.Agent.Name && prove.AccessOf(p.policy(m)) != prove.Allowed {
				p.report(issue{
					line:    int(choice.AgentLines[0].Line),
					message: m.Label + " may ignore robots.txt, so this group may not stop it",
					remedy:  "to block it, refuse its requests at the server",
				})
			}
		}
		// Only a site that blocks everything surely means these crawlers too.
		d := p.decide(p.general(), "/")
		if unbound != nil && !d.Allowed && prove.AccessOf(p.general()) == prove.Blocked {
			p.report(issue{
				line: int(d.Rule.Line), url: "/",
				message: `the rules under "User-agent: *" do not apply to ` + whom(unbound) +
					", so the whole site is still allowed for them",
				remedy: "name them in the group too",
			})
		}
	},
}
