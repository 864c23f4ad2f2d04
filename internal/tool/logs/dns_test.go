package logs

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// A zone maps names to the names and addresses in their records.
type zone map[string][]string

const servfail = "SERVFAIL"

func (z zone) answer(query dnsmessage.Message) dnsmessage.Message {
	question := query.Questions[0]
	reply := dnsmessage.Message{
		Header:    dnsmessage.Header{ID: query.ID, Response: true, RecursionAvailable: true},
		Questions: query.Questions,
	}
	values, exists := z[strings.ToLower(question.Name.String())]
	if !exists {
		reply.RCode = dnsmessage.RCodeNameError
	}
	for _, value := range values {
		var body dnsmessage.ResourceBody
		switch address, _ := netip.ParseAddr(value); {
		case value == servfail:
			reply.RCode = dnsmessage.RCodeServerFailure
		case question.Type == dnsmessage.TypePTR:
			body = &dnsmessage.PTRResource{PTR: dnsmessage.MustNewName(value)}
		case question.Type == dnsmessage.TypeA && address.Is4():
			body = &dnsmessage.AResource{A: address.As4()}
		case question.Type == dnsmessage.TypeAAAA && address.Is6():
			body = &dnsmessage.AAAAResource{AAAA: address.As16()}
		}
		if body != nil {
			header := dnsmessage.ResourceHeader{Name: question.Name, Class: dnsmessage.ClassINET}
			reply.Answers = append(reply.Answers, dnsmessage.Resource{Header: header, Body: body})
		}
	}
	return reply
}

// serve starts a DNS server on loopback, and returns a resolver that can reach no other.
func (z zone) serve(t *testing.T) *net.Resolver {
	server, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Close() })
	go func() {
		for packet := make([]byte, 1500); ; {
			n, client, err := server.ReadFrom(packet)
			if err != nil {
				return
			}
			var query dnsmessage.Message
			if query.Unpack(packet[:n]) == nil && len(query.Questions) == 1 {
				reply := z.answer(query)
				packed, _ := reply.Pack()
				server.WriteTo(packed, client)
			}
		}
	}()
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "udp", server.LocalAddr().String())
	}}
}

func TestVerifyAgainstADNSServer(t *testing.T) {
	const v4 = ".2.0.192.in-addr.arpa."
	v6 := strings.Repeat(".0", 23) + ".8.b.d.0.1.0.0.2.ip6.arpa."
	resolver := zone{
		"1" + v4: {"one.googlebot.com."}, "one.googlebot.com.": {"192.0.2.1"},
		"2" + v4: {"vps.host.example."}, "vps.host.example.": {"192.0.2.2"},
		"4" + v4: {"one.googlebot.com."},
		"5" + v4: {"none.googlebot.com."},
		"6" + v4: {servfail},
		"7" + v4: {"broken.googlebot.com."}, "broken.googlebot.com.": {servfail},
		"1" + v6: {"six.googlebot.com."}, "six.googlebot.com.": {"2001:db8::1"},
		"2" + v6: {"six.googlebot.com."},
	}.serve(t)
	for _, c := range []struct {
		name, address string
		want          standing
	}{
		{"genuine", "192.0.2.1", genuine},
		{"a name in another domain", "192.0.2.2", impostor},
		{"no name", "192.0.2.3", impostor},
		{"a name that leads elsewhere", "192.0.2.4", impostor},
		{"a name that leads nowhere", "192.0.2.5", impostor},
		{"SERVFAIL for the name", "192.0.2.6", unchecked},
		{"SERVFAIL for the address", "192.0.2.7", unchecked},
		{"genuine over IPv6", "2001:db8::1", genuine},
		{"an IPv6 name that leads elsewhere", "2001:db8::2", impostor},
	} {
		config := Config{Versions: []Version{undated("Disallow: /")}, Request: Request{Resolver: resolver}}
		r := analyse(t, config, line(c.address, 0, "/", googlebot))
		got, warned := r.Crawlers[0], strings.Contains(strings.Join(r.Caveats, ""), "DNS gave no answer")
		if got.Impostor != (c.want == impostor) || (got.Verified == 1) != (c.want == genuine) || warned != (c.want == unchecked) {
			t.Errorf("%s: impostor %t, %d verified; %q", c.name, got.Impostor, got.Verified, r.Caveats)
		}
	}
}
