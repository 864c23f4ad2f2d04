package audit

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"

	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/tool/diff"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/live"
	"github.com/robots/robots/internal/verdict/source"
)

// twins returns the origins that people take for the same site.
func twins(o weburl.Origin) []weburl.Origin {
	_, err := netip.ParseAddr(strings.Trim(o.Host, "[]"))
	if err == nil || o.Hostname() != o.Host || !strings.Contains(o.Host, ".") {
		return nil
	}
	other, isWWW := strings.CutPrefix(o.Host, "www.")
	if !isWWW {
		other = "www." + o.Host
	}
	all := []weburl.Origin{
		{Scheme: "https", Host: o.Host}, {Scheme: "http", Host: o.Host},
		{Scheme: "https", Host: other}, {Scheme: "http", Host: other},
	}
	return slices.DeleteFunc(all, func(twin weburl.Origin) bool { return twin == o })
}

func (a *audit) compareOrigins() {
	const notCompared = "http was not compared with https, nor www with the bare name: "
	origins := twins(a.start.Origin)
	if origins == nil {
		a.unseen(notCompared + "that needs a DNS name on the default port.")
		return
	} else if a.live.Unread() != nil {
		a.unseen(notCompared + "the site's own robots.txt could not be had.")
		return
	}
	sources := make([]*source.Source, len(origins))
	var fetches sync.WaitGroup
	for i, origin := range origins {
		fetches.Go(func() { sources[i], _ = live.Fetch(a.ctx, a.Fetch, origin.String()) })
	}
	fetches.Wait()
	if a.ctx.Err() != nil {
		return
	}
	unknown := map[string]bool{}
	for _, twin := range sources {
		leadsTo := func(s *source.Source) bool { return s != twin && s.Name == endOf(twin) && s.Response.Hops == nil }
		if slices.ContainsFunc(sources, leadsTo) {
			continue // it has no fault but that of the other twin
		}
		lookup, failed := errors.AsType[*net.DNSError](twin.Response.Err)
		switch {
		case failed && lookup.IsNotFound && twin.Response.Hops == nil:
			if host := twin.URL.Origin.Host; !unknown[host] {
				unknown[host] = true
				a.unseen("Not compared: %s has no address in DNS.", host)
			}
		case twin.Unseen() != nil:
			// On a staging site this shows only that the twin was not sent the password.
			a.unseen("Not compared: %s was not seen (%s).", twin.Name, twin.Response.Problem())
		default:
			a.compareWith(twin)
		}
	}
}

// endOf returns the URL at which a file's redirects end.
func endOf(src *source.Source) string {
	if hops := src.Response.Hops; len(hops) > 0 {
		return hops[len(hops)-1]
	}
	return src.Name
}

// absence says why an origin has no robots.txt, or is "" if it has one.
func absence(src *source.Source) string {
	if foreign := src.Doc.Foreign(); foreign != "" && src.Response.Problem() == "" {
		return endOf(src) + " is " + string(foreign)
	}
	return src.Response.Problem()
}

func (a *audit) compareWith(twin *source.Source) {
	result, err := diff.Run(a.ctx, diff.Request{Old: a.live, New: twin})
	if err != nil {
		a.unseen("Not compared: %v.", err)
		return
	}
	a.Incomplete = a.Incomplete || len(result.Undecided) > 0
	if len(result.Changes) == 0 {
		return
	}
	change, there, here := result.Changes[0], twin.URL.Origin.String(), a.start.Origin.String()
	gets := "other rules here"
	if why := absence(twin); why != "" {
		gets = "no robots.txt here (" + why + ")"
	}
	access := map[bool]string{true: "allowed", false: "blocked"}
	gets += fmt.Sprintf(": %.80s is %s for %s at %s, but %s at %s", change.URL,
		access[change.New.Allowed], crawlers.Phrase(change.Agents), there, access[change.Old.Allowed], here)
	a.add(otherRules.about(gets).touching(change.Agents).in(twin.Name), there+change.URL)
}
