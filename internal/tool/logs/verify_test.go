package logs

import (
	"context"
	"maps"
	"net"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
)

// A fakeDNS maps addresses to names and names to addresses.
type fakeDNS struct {
	records map[string]string
	reverse atomic.Int64
}

func (d *fakeDNS) answer(question string) (string, error) {
	answer, ok := d.records[question]
	if !ok || answer == "timeout" {
		return "", &net.DNSError{IsNotFound: !ok, IsTimeout: ok}
	}
	return answer, nil
}

func (d *fakeDNS) LookupAddr(_ context.Context, address string) ([]string, error) {
	d.reverse.Add(1)
	name, err := d.answer(address)
	return strings.Fields(name), err
}

func (d *fakeDNS) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	address, err := d.answer(host)
	if err != nil {
		return nil, err
	}
	return []netip.Addr{netip.MustParseAddr(address)}, nil
}

func TestForwardConfirmedReverseDNS(t *testing.T) {
	dns := &fakeDNS{records: map[string]string{
		"192.0.2.1": "a.example. A.Googlebot.com.", "a.googlebot.com.": "::ffff:192.0.2.1",
		"2001:db8::1": "six.googlebot.com.", "six.googlebot.com.": "2001:db8::1",
		"192.0.2.2": "a.googlebot.com.",
		"192.0.2.3": "notgooglebot.com.", "notgooglebot.com.": "192.0.2.3",
		"192.0.2.4": "googlebot.com.a.example.", "googlebot.com.a.example.": "192.0.2.4",
		"192.0.2.6": "timeout",
		"192.0.2.7": "slow.googlebot.com.", "slow.googlebot.com.": "timeout",
	}}
	for address, want := range map[string]standing{
		"192.0.2.1": genuine, "2001:db8::1": genuine,
		"192.0.2.2": impostor, "192.0.2.3": impostor, "192.0.2.4": impostor, "192.0.2.5": impostor,
		"192.0.2.6": unchecked, "192.0.2.7": unchecked, "10.0.0.1": unchecked,
	} {
		dns.reverse.Store(0)
		r := analyse(t, Config{Versions: []Version{undated("Disallow: /")}, Request: Request{Resolver: dns}}, strings.Repeat(line(address, 0, "/", "Googlebot/2.1"), 2000))
		c := r.Crawlers[0]
		if c.Impostor != (want == impostor) || c.Broke != (want == genuine) || c.Claimed != (want == unchecked) ||
			(c.Verified == 2000) != (want == genuine) ||
			(r.Caveats != nil) != (want == unchecked) || dns.reverse.Load() > 1 {
			t.Errorf("%s: got %+v after %d lookups; %q", address, c, dns.reverse.Load(), r.Caveats)
		}
	}
}

func TestWhoseRanges(t *testing.T) {
	log := line("192.0.2.200", 0, "/", "Googlebot/2.1") + line("2001:db8::5", 0, "/", "Googlebot/2.1") + line("198.51.100.1", 0, "/", "Googlebot/2.1") +
		line("198.51.100.1", 0, "/", "Googlebot-Image/1.0") + line("198.51.100.1", 0, "/", "bingbot/2.0")
	const published = `{"prefixes": [{"ipv4Prefix": "192.0.2.0/24"}, {"ipv4Prefix": "192.0.2.8/29"}, {"ipv6Prefix": "2001:db8::/64"}]}`
	googlebot := map[string]int{"Googlebot": 2, "Googlebot (impostor)": 1, "Googlebot-Image": 1, "bingbot": 1}
	for _, c := range []struct {
		owners, file, text string
		want               map[string]int
	}{
		{"googlebot", "list", published, googlebot},
		{"", "list", published, googlebot},
		{"", "list", "\ufeff# ours\r\n192.0.2.200\r\n\r\n2001:db8::/32 # new\r\n", googlebot},
		{"", "dir/bingbot.json", published, map[string]int{"Googlebot": 3, "Googlebot-Image": 1, "bingbot (impostor)": 1}},
		{"Google", "list", published, map[string]int{"Googlebot": 2, "Googlebot (impostor)": 1, "Googlebot-Image (impostor)": 1, "bingbot": 1}},
	} {
		ranges, err := readRanges(strings.NewReader(c.text), c.owners, c.file)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string]int{}
		for _, crawler := range analyse(t, Config{Versions: []Version{undated("")}, Lists: []Ranges{ranges}}, log).Crawlers {
			got[crawler.Agent] = crawler.Requests
		}
		if !maps.Equal(got, c.want) {
			t.Errorf("%s=%s: got %v, want %v", c.owners, c.file, got, c.want)
		}
	}
}
