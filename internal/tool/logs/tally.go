package logs

import (
	"math"
	"net/netip"
	"time"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/tool/enforce"
	"github.com/robots/robots/internal/verdict"
)

// A Crawler is what one crawler did, or what its impostors did.
type Crawler struct {
	Agent         string `json:"agent"`
	Requests      int    `json:"requests"`
	RobotsFetches int    `json:"robots_fetches"`
	Blocked       int    `json:"disallowed"`
	TooFast       int    `json:"too_fast"`
	// Excused are the requests for blocked URLs that the crawler might have thought
	// allowed: it held another version, or was not served the file.
	Excused int `json:"excused"`
	// Broke is set if requests in the crawler's name broke a part of the file that binds it. Those in the name of
	// a search or advertising crawler must have been verified, since such names are the ones that get forged.
	Broke             bool            `json:"broke"`
	Class             catalogue.Class `json:"class"`
	Operator          string          `json:"operator"`
	IgnoresRobotsTxt  bool            `json:"ignores_robots_txt"`
	IgnoresCrawlDelay bool            `json:"ignores_crawl_delay"`
	Impostor          bool            `json:"impostor"`
	// Verified are the requests shown to come from the crawler's operator.
	Verified int `json:"verified"`
	// CrawlDelay is what the current file asks, in seconds.
	CrawlDelay *float64  `json:"crawl_delay"`
	FirstSeen  time.Time `json:"first_seen"`
	LastSeen   time.Time `json:"last_seen"`
	// RobotsStatuses counts the answers to its requests for robots.txt.
	RobotsStatuses Statuses `json:"robots_statuses"`
	Rules          Breaches `json:"rules"`
	// DraftBlocked and DraftAllowed are the requests on which the draft differs from
	// the current file.
	DraftBlocked int      `json:"draft_shut"`
	DraftAllowed int      `json:"draft_opened"`
	DraftRules   Breaches `json:"draft_rules"`
	// Served and Refused are what the server did with the Blocked requests.
	Served  int `json:"served"`
	Refused int `json:"refused"`
	// Uninformed are those of the Excused that came while it had not been served the file.
	Uninformed int      `json:"excused_no_file"`
	Statuses   Statuses `json:"statuses"`
	// Bytes is nil if no size was logged.
	Bytes     *int64    `json:"bytes"`
	Addresses Addresses `json:"addresses"`
	Harms     Harms     `json:"harms"`
	// Claimed is set if requests in this name broke the file, and none of them was verified.
	Claimed bool `json:"unverified_breach"`
	// Unsure are the requests that seem to be for blocked URLs, in a log that does not have URLs as they were sent.
	Unsure int `json:"unjudged_rewritten"`
}

func (c Crawler) inBreach() bool { return c.Broke || c.Claimed }

// isDoubted reports whether the name is likelier to have been forged than the crawler to have broken the file.
func (c Crawler) isDoubted() bool { return c.Claimed && !c.Broke }

type tally struct {
	Crawler
	*crawler
	id int32
	// judges and delays have an entry for each version.
	judges       []verdict.Judge
	delays       []time.Duration
	draft        verdict.Judge
	first, last  int64
	periods      map[int64]int
	topAddresses topAddresses
	servedFrom   folders
	// fileAnswers are those of RobotsStatuses that say whether there is a file.
	fileAnswers Statuses
	// broken and drafted have its requests that each rule of the file, and of the draft, blocks.
	broken, drafted byRule
	// proxied counts the requests that failed their check, but name another client in X-Forwarded-For.
	proxied int
	// confirmed is set if a verified request broke the file.
	confirmed bool
	// stoppable is set if it was served a blocked URL that enforce does not keep open for all.
	stoppable bool
	// posted is set if the server took a POST or the like from it, as from a webhook.
	posted bool
	latest lastAnswers
}

func newTally(id int, c *crawler, h history, draft *verdict.Site) *tally {
	m := c.member
	t := &tally{crawler: c, id: int32(id), first: math.MaxInt64, last: math.MinInt64, periods: map[int64]int{}}
	t.fileAnswers, t.broken, t.drafted = Statuses{}, byRule{}, byRule{}
	t.Crawler = Crawler{
		Agent: m.Label, RobotsStatuses: Statuses{}, Statuses: Statuses{}, Harms: Harms{},
	}
	t.topAddresses = topAddresses{capacity: addressesOfOthers, counts: map[netip.Addr]bounds{}}
	if known := m.Entry; known != nil {
		t.Class, t.Operator = known.Class, known.Operator
		t.IgnoresRobotsTxt, t.IgnoresCrawlDelay = known.IgnoresRobotsTxt, known.IgnoresCrawlDelay
		t.topAddresses.capacity = addressesOfCatalogued
		t.servedFrom = make(folders, roomForCrawler)
	}
	for _, v := range h {
		t.judges, t.delays = append(t.judges, v.Site.Judge(m)), append(t.delays, v.Site.Extras(m).Delay)
	}
	if extras := h.current().Extras(m); extras.DelayLine > 0 {
		t.CrawlDelay = new(extras.Delay.Seconds())
	}
	if draft != nil {
		t.draft = draft.Judge(m)
	}
	return t
}

// cost counts what a request took of the server.
func (t *tally) cost(v *visit) {
	t.Requests++
	t.Statuses[v.Status]++
	if v.Bytes >= 0 {
		if t.Bytes == nil {
			t.Bytes = new(int64)
		}
		*t.Bytes += min(v.Bytes, math.MaxInt64-*t.Bytes)
	}
	if v.address.IsValid() {
		t.topAddresses.add(v.address)
	}
}

// isImpostor must wait for the last log: a list without a name proves to be this
// crawler's by holding its address.
func (t *tally) isImpostor() bool { return t.Impostor || t == t.apart && t.own != nil }

func (t *tally) name() string {
	if t.isImpostor() {
		return t.Agent + " (impostor)"
	}
	return t.Agent
}

// toldOfNoFile returns the answers that kept from a crawler a file that has something to say to it.
func (t *tally) toldOfNoFile() Statuses {
	if t.isImpostor() || t.CrawlDelay == nil && len(t.judges[len(t.judges)-1].RuleLines()) == 0 {
		return nil
	}
	return t.fileAnswers.only(func(status int) bool {
		missing := t.member.Agent.Dialect.Outcome(received(status), 0) == dialect.AllowAll
		return missing || t.Uninformed > 0 && !isServed(status)
	})
}

// refusedUnconfirmed returns the bad answers to the impostors of a search crawler that never passed a check.
func (t *tally) refusedUnconfirmed() Statuses {
	if !t.Impostor || !isSearch(t.Class) || t.own != nil && t.own.Verified > 0 {
		return nil
	}
	return t.Statuses.only(isUnserved)
}

// result must follow the settling of the charges.
func (t *tally) result() Crawler {
	c := t.Crawler
	c.FirstSeen, c.LastSeen, c.Addresses = instant(t.first), instant(t.last), t.topAddresses.busiest()
	c.Agent, c.Impostor = t.name(), t.isImpostor()
	if c.Impostor {
		c.Operator, c.Class, c.IgnoresRobotsTxt, c.IgnoresCrawlDelay = "", "", false, false
	}
	breach := !c.Impostor && !c.IgnoresRobotsTxt && (c.Blocked > 0 || c.TooFast > 0 && !c.IgnoresCrawlDelay)
	c.Claimed = breach && !t.confirmed
	c.Broke = breach && (t.confirmed || t.member.Entry == nil || !enforce.BringsVisitors(t.member))
	if c.mayBePersonal() {
		c.Addresses = Addresses{}
	}
	return c
}

// mayBePersonal reports whether a client could be a person's own, such as a feed reader, and did
// nothing to be stopped for. A report is passed on, so it leaves out the addresses of these.
func (c Crawler) mayBePersonal() bool {
	ownDevice := c.Class == "" || c.Class == catalogue.Misc || c.Class == catalogue.Preview
	return ownDevice && !c.Impostor && !c.Broke
}
