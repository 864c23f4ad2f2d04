package logs

import (
	"context"
	"io"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/accesslog"
	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// A Config is a Request with the files that it names read. Only Versions is needed.
type Config struct {
	Request
	Versions  []Version
	DraftSite *verdict.Site
	Lists     []Ranges
	Format    accesslog.Options
	// problems are the warnings and errors so far, which the Result carries.
	problems []string
}

// An analysis is the running tally of any number of logs.
type analysis struct {
	config   Config
	history  history
	crawlers *identifier
	hosts    *hosts
	verifier *verifier
	pace     pace
	calendar calendar
	tallies  []*tally
	formats  []string
	// hits counts the requests that each line of the current file decides.
	hits []int
	// charges wait on answers, which has the statuses that crawlers got for robots.txt.
	charges, drafted timedCounter[charge]
	// pages has the statuses that catalogued crawlers got for allowed URLs.
	answers, pages timedCounter[int]
	// servedFrom has the folders from which anyone was served.
	servedFrom folders
	// requests counts everyone's, and withAgent and withTarget those that have these fields.
	requests, withAgent, withTarget int
	// Crawlers' requests for pages were judged, or came too early for the first known version to bind them.
	judged, tooEarly int
	// maybeExcused were excused only because charges could not tell them from others that had an excuse.
	maybeExcused int
	// rewritable counts the judged requests whose URL may not be as it was sent, and rewritten is set if a log
	// bears that out.
	rewritable int
	rewritten  bool
}

// newAnalysis starts an analysis.
func newAnalysis(config Config) (*analysis, error) {
	h, err := newHistory(config.Versions)
	if err != nil {
		return nil, err
	}
	hosts, err := newHosts(config.Host)
	if err != nil {
		return nil, err
	}
	var files []*crawlers.File
	for _, v := range h {
		files = append(files, v.Site.File())
	}
	if config.DraftSite != nil {
		files = append(files, config.DraftSite.File())
	}
	identifier, err := newIdentifier(files, config.Crawlers)
	if err != nil {
		return nil, err
	}
	return &analysis{
		config: config, history: h, crawlers: identifier, hosts: hosts,
		verifier: newVerifier(config.Lists, config.Resolver),
		hits:     make([]int, len(h.current().File().Doc.Lines)+1), servedFrom: make(folders, sizeForSite),
	}, nil
}

// A visit is a request by a crawler.
type visit struct {
	accesslog.Request
	crawler  *crawler
	host     *host
	address  netip.Addr
	verified bool
}

// Read adds a log. What was read before an error stays counted.
func (a *analysis) Read(ctx context.Context, log io.Reader) (accesslog.Stats, error) {
	// Requests go in batches so that their addresses can be looked up side by side.
	const batchSize = 512
	var batch []visit
	read := 0
	flush := func() {
		a.verifier.lookUp(ctx, batch)
		for i := range batch {
			a.count(&batch[i])
		}
		a.pace.flushIfFull(a.timed)
		if a.config.Progress != nil {
			a.config.Progress(read)
		}
		batch, read = batch[:0], 0
	}
	stats, err := a.config.Format.Read(log, func(r accesslog.Request) bool {
		if host, wanted := a.hosts.note(r.Host); wanted {
			a.note(&r, host)
			if c := a.crawlers.identify(r.UserAgent); c != nil {
				address, _ := parseClient(r.Client)
				batch = append(batch, visit{Request: r, crawler: c, host: host, address: address})
			}
		}
		read++
		if read < batchSize {
			return true
		}
		flush()
		return ctx.Err() == nil
	})
	flush()
	a.rewritten = a.rewritten || stats.Rewritten && !a.config.TrustURLs
	for _, format := range stats.Formats {
		if !slices.Contains(a.formats, format) {
			a.formats = append(a.formats, format)
		}
	}
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	return stats, err
}

// note counts anyone's request.
func (a *analysis) note(r *accesslog.Request, at *host) {
	a.requests++
	a.calendar.cover(r.Time.Unix(), a.tallies)
	if r.UserAgent != "" {
		a.withAgent++
	}
	if r.Target != "" {
		a.withTarget++
	}
	if isServed(r.Status) && isCrawling(r.Method) {
		a.servedFrom.add(at.key(), folderOf(r.Target))
	}
}

func (a *analysis) count(v *visit) {
	standing := a.verifier.standing(v.crawler, v.address)
	t := a.tallyOf(v.crawler, standing)
	if v.Status < 100 || v.Status > 999 {
		v.Status = 0
	}
	t.cost(v)
	v.verified = standing == genuine
	if v.verified {
		t.Verified++
	} else if t == v.crawler.apart && v.SeemsProxied() {
		t.proxied++
	}
	now := v.Time.Unix()
	t.first, t.last = min(t.first, now), max(t.last, now)
	t.periods[a.calendar.period(now)]++
	who := party{t.id, v.host.key()}
	if path, _, _ := strings.Cut(v.Target, "?"); path == dialect.RobotsTxt {
		t.RobotsFetches++
		t.RobotsStatuses[v.Status]++
		if v.isGet() && isFinal(v.Status) {
			a.answers.add(who, v.Status, now, "")
			t.fileAnswers[v.Status]++
		}
	} else if !isCrawling(v.Method) {
		t.posted = t.posted || isServed(v.Status) && v.Method != "OPTIONS"
	} else if path != "" {
		a.judge(t, who, v)
	}
}

// isCrawling reports whether robots.txt speaks of requests with a method, which is "" if the log has none.
func isCrawling(method string) bool { return method == "GET" || method == "HEAD" || method == "" }

// isGet is also true if the log has no method.
func (v *visit) isGet() bool { return v.Method == "GET" || v.Method == "" }

func (a *analysis) judge(t *tally, who party, v *visit) {
	u, err := weburl.Parse(v.Target) // resolves dot segments, as the server did
	if err != nil {
		u = weburl.URL{Target: v.Target}
	}
	sent, now := u.Sent(), v.Time.Unix()
	newest := len(a.history) - 1
	today := t.judges[newest].Verdict(v.Target, sent)
	a.hits[today.Line]++
	t.latest.note(v, today.Allowed)
	if a.config.DraftSite != nil {
		a.tryDraft(t, v, today, sent)
	}
	oldest, latest, known := a.history.held(v.Time)
	verdict := today
	if latest != newest {
		verdict = t.judges[latest].Verdict(v.Target, sent)
	}
	if verdict.Allowed {
		a.notePage(t, who, v)
	}
	if !known {
		a.tooEarly++
		return
	}
	a.judged++
	if v.Rewritable {
		a.rewritable++
	}
	if v.host != nil && isServed(v.Status) {
		v.host.crawled = true
	}
	// A redirect and the request that follows it are one fetch.
	if v.host != nil && !t.pooled && !isRedirect(v.Status) && slices.Max(t.delays) >= time.Second {
		a.pace.note(who, now, a.timed)
	}
	if verdict.Allowed {
		return
	}
	for _, earlier := range t.judges[oldest:latest] {
		if earlier.Allowed(sent) {
			t.Excused++
			return
		}
	}
	t.stoppable = t.stoppable || isServed(v.Status) && !strings.HasPrefix(sent, "/.well-known/")
	a.charges.add(who, chargeOf(latest, verdict, v), now, v.Target)
}

func (a *analysis) tryDraft(t *tally, v *visit, today verdict.Verdict, sent string) {
	switch drafted := t.draft.Verdict(v.Target, sent); {
	case today.Allowed && !drafted.Allowed:
		t.DraftBlocked++
		a.drafted.add(party{tally: t.id}, chargeOf(0, drafted, v), v.Time.Unix(), v.Target)
	case !today.Allowed && drafted.Allowed:
		t.DraftAllowed++
	}
}

// notePage records whether the server let a crawler have a URL that the file allows.
func (a *analysis) notePage(t *tally, who party, v *visit) {
	switch {
	case t.member.Entry == nil:
	case isServed(v.Status):
		t.servedFrom.add(who.host, folderOf(v.Target))
		a.pages.add(who, 200, v.Time.Unix(), "")
	case v.Status == 404 || v.Status == 410:
		a.pages.add(who, 404, v.Time.Unix(), "")
	case isUnserved(v.Status) && !(isClosed(v.Status) && looksPrivate(v.Target)):
		a.pages.add(who, v.Status, v.Time.Unix(), v.Target)
	}
}

// timed judges a request that was logged gap seconds after the one before.
// Timestamps are whole seconds, so the true gap may be almost a second longer.
func (a *analysis) timed(who party, second, gap int64) {
	oldest, latest, _ := a.history.held(instant(second))
	if gap+1 <= int64(slices.Min(a.tallies[who.tally].delays[oldest:latest+1])/time.Second) {
		a.charges.add(who, tooFast, second, "")
	}
}

// tallyOf returns a crawler's own tally, or that of those who only use its name.
func (a *analysis) tallyOf(c *crawler, s standing) *tally {
	slot := &c.own
	if s == impostor || s == unlisted {
		slot = &c.apart
	}
	if *slot == nil {
		*slot = newTally(len(a.tallies), c, a.history, a.config.DraftSite)
		a.tallies = append(a.tallies, *slot)
	}
	(*slot).Impostor = (*slot).Impostor || s == impostor
	return *slot
}

func instant(second int64) time.Time { return time.Unix(second, 0).UTC() }
