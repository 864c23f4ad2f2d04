// Package audit holds a site's robots.txt, sitemaps and pages against each other.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/folder"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/crawl/guard"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/output/words"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/lint"
	"github.com/robots/robots/internal/verdict/live"
	"github.com/robots/robots/internal/verdict/platform"
	"github.com/robots/robots/internal/verdict/sample"
	"github.com/robots/robots/internal/verdict/source"
)

// A Request says what to audit, and how.
type Request struct {
	// URL is where the site is served.
	URL string
	// Dir, if set, is a build folder that is read as if it were served there. Nothing is then fetched.
	Dir string
	// Lint also chooses the crawlers in question, and may disable audit's checks.
	Lint lint.Options
	// Fetch has the transport, name and timeout of all requests.
	Fetch fetch.Client
	// MaxWait is the longest to wait for a turn.
	MaxWait  time.Duration
	MaxPages int
	// Examples is how many URLs each finding keeps, or 0 for all.
	Examples int
	// OwnSite reads even the site's pages that robots.txt blocks.
	OwnSite bool
	// Draft, if set, is judged in place of the live file.
	Draft    *source.Source
	Progress *render.Progress
	// Warn, if set, is told at once of what will make the audit slow.
	Warn func(string)
}

// A Result is what an audit found, and what it saw.
type Result struct {
	Site string
	// Findings has those that cost pages their place in search first, and then the gravest.
	Findings []report.Finding
	// Unseen says, in sentences, what was not looked at.
	Unseen                  []string
	Sitemaps, Listed, Pages int
	// Drafted is set if the site was judged by a draft, and not by its own file.
	Drafted bool
	// HasFile is set if there was a robots.txt to judge by.
	HasFile bool
	// Incomplete is set after an interruption, when the prover gave up, or when the
	// server would not be read.
	Incomplete bool
	// ShutOut is set if no page was read because the server gave none, or the folder has none.
	ShutOut bool
	// FileUnseen is a sentence, if robots.txt was kept from the audit.
	FileUnseen string
	// StartProblem says why the audited URL itself was not read, where no finding does.
	StartProblem string
}

// An audit is one run. Only its own goroutine touches it.
type audit struct {
	Request
	Result
	ctx   context.Context
	start weburl.URL
	live  *source.Source
	// fileOrigin is where the redirects of robots.txt end.
	fileOrigin weburl.Origin
	// Folder is nil for a live site.
	Folder *folder.Site
	// web's Gate makes every request but those for the site's robots.txt.
	web       live.Web
	platforms map[*syntax.Document]platform.File
	omissions []omission

	home     string
	disabled map[*lint.Check]bool
	// tallies are in the order in which their causes were met.
	tallies  []*tally
	byCause  map[cause]*tally
	perCheck map[*lint.Check]int

	judging
	crawl
}

// Run audits a site. If ctx ends first, it returns what it has.
func Run(ctx context.Context, r Request) (Result, error) {
	if r.Dir != "" {
		return runFolder(ctx, r)
	}
	start, err := weburl.ParseAbsolute(r.URL)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", r.URL, err)
	}
	start.Target, _, _ = strings.Cut(start.Target, "#")
	if dir, file := splitPath(start.Target); syntax.EqualFold(file, "robots.txt") || file == "" {
		start.Target = dir
	}
	ctx = guard.NamedBy(ctx, start.Origin) // all else that is fetched is the site's choice
	return (&audit{Request: r, ctx: ctx, start: start}).run()
}

func (a *audit) run() (_ Result, err error) {
	a.Site = a.start.String()
	a.byCause, a.perCheck = map[cause]*tally{}, map[*lint.Check]int{}
	a.sample, a.seen, a.gone = sample.New(a.MaxPages), marks{}, map[uint64]int{}
	a.platforms = map[*syntax.Document]platform.File{}
	a.home = a.start.Origin.String() + "/"
	if a.Folder != nil {
		a.home = a.Site
	}
	a.disabled, a.Lint.Disable = ownChecks(a.Lint.Disable)
	if err := a.Lint.Validate(); err != nil {
		return Result{}, err
	}
	if a.live, err = live.Fetch(a.ctx, a.Fetch, a.start.Origin.String()); err != nil {
		return Result{}, err
	}
	servedAt, _ := weburl.Parse(endOf(a.live))
	a.fileOrigin = cmp.Or(servedAt.Origin, a.start.Origin)
	a.Drafted = a.Draft != nil
	a.HasFile = a.Drafted || a.live.Response.Problem() == ""
	if err := a.connect(); err != nil {
		return Result{}, err
	}
	steps := []func(){
		a.checkDelivery, a.lintFile, a.checkSitemapHosts, a.prepareJudges, a.warnOfDelay, a.findMisplaced,
		a.compareOrigins, a.walkSitemaps, a.readPages, a.checkMirror, a.askAsCrawlers,
	}
	if a.Folder != nil {
		if err := a.describeFolder(); err != nil {
			return Result{}, err
		}
		steps = []func(){a.lintFile, a.checkSitemapHosts, a.prepareJudges, a.findMisplaced, a.walkSitemaps, a.readPages}
	}
	for _, step := range steps {
		if a.ctx.Err() == nil {
			step()
		}
	}
	a.reportForwards()
	if idle := len(a.changes.Changes) - len(a.changed); idle > 0 {
		a.unseen("The draft makes %s that no URL seen falls under; robots diff lists them.",
			words.Count(idle, "more change"))
	}
	for _, o := range a.omissions {
		a.unseen("%v", o)
	}
	if a.ctx.Err() != nil {
		a.Incomplete = true
		a.unseen("The audit was interrupted: the rest of the site was not looked at.")
	}
	a.Findings = a.allFindings()
	a.ShutOut = a.Pages == 0 && a.MaxPages > 0 && (a.Folder != nil || a.startRefused)
	return a.Result, nil
}

// ownChecks parts the names of audit's checks from the rest.
func ownChecks(names []string) (own map[*lint.Check]bool, rest []string) {
	own = map[*lint.Check]bool{}
	for _, name := range names {
		if check, err := lint.Lookup(Checks(), name); err == nil {
			own[check] = true
		} else {
			rest = append(rest, name)
		}
	}
	return own, rest
}

// connect sets up the Gate with the file already fetched, so that the file
// reported on is the file obeyed.
func (a *audit) connect() error {
	agent, err := gate.AgentOf(a.Fetch.UserAgent)
	if err != nil {
		return err
	}
	// An owner may fetch all of their site. Other sites are obeyed regardless.
	owns := func(origin weburl.Origin) bool {
		return a.Folder != nil || a.OwnSite && origin.SameSite(a.start.Origin)
	}
	a.web = live.NewWeb(gate.Config{
		Fetch: a.Fetch, Agent: agent, MaxWait: a.MaxWait, Once: true, Owns: owns, Retries: true,
	})
	a.web.Gate.Seed(a.start.Origin, *a.live.Record)
	return nil
}

// judged returns the file that the site is judged under.
func (a *audit) judged() *source.Source { return cmp.Or(a.Draft, a.live) }

// lockedOut reports whether nothing more can be fetched, as robots.txt is down.
func (a *audit) lockedOut() bool {
	return !a.OwnSite && a.live.Record.Outage != nil
}

// splitPath parts a target into its folder and its last segment, without the query.
func splitPath(target string) (folder, file string) {
	target, _, _ = strings.Cut(target, "?")
	return path.Split("/" + strings.TrimPrefix(target, "/"))
}
