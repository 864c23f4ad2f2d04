package guard

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

type answering http.Response

func (a *answering) RoundTrip(*http.Request) (*http.Response, error) { return (*http.Response)(a), nil }

func TestTheUpstreamsOwnErrorIsNotTheSites(t *testing.T) {
	const denied = "egress; error=http_request_denied"
	for _, c := range []struct {
		scheme      string
		status      int
		proxyStatus string
		want        string
	}{
		{"http", 403, denied, "refused, with status 403"},
		{"http", 404, `cdn, "egress, east";details="a, \"b\"";error=destination_not_found`, "refused, with status 404"},
		{"http", 502, "cdn\negress; error=dns_error; details=\"a, b\"", "could not reach it (status 502)"},
		{"http", 403, "", ""},
		{"http", 404, "egress; received-status=404", ""},
		{"http", 403, "cdn; error=http_request_denied, egress", ""},
		{"http", 403, `egress; details="; error=none"`, ""},
		{"http", 200, "egress; error=http_response_incomplete", ""},
		{"http", 429, denied, ""},
		{"http", 503, denied, ""},
		{"https", 403, denied, ""},
	} {
		header := http.Header{"Proxy-Status": strings.Split(c.proxyStatus, "\n")}
		transport := throughUpstream{&answering{StatusCode: c.status, Header: header, Body: http.NoBody}}
		_, err := transport.RoundTrip(httptest.NewRequest("GET", c.scheme+"://shop.example/robots.txt", nil))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
