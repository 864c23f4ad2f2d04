package cli_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/robots/robots/internal/cli"
)

func TestPageClaimsNothingOfWhatItDidNotSee(t *testing.T) {
	for _, c := range []struct {
		path      string
		status    int
		challenge bool
		want      string
	}{
		{"/a", 200, true, `"index":null`},
		{"/a", 403, true, `"index":null`},
		{"/a", 403, false, `"index":null`},
		{"/robots.txt", 403, false, `"allowed":null`},
		{"/robots.txt", 200, true, `"allowed":null`},
		{"/.well-known/tdmrep.json", 403, true, `"unseen":"/.well-known/tdmrep.json`},
		{"/.well-known/tdmrep.json", 200, true, `"unseen":"/.well-known/tdmrep.json`},
		{"/.well-known/tdmrep.json", 500, false, `"unseen":"/.well-known/tdmrep.json`},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case c.path:
				if c.challenge {
					w.Header().Set("Cf-Mitigated", "challenge")
				}
				w.WriteHeader(c.status)
			case "/a":
				io.WriteString(w, "<p>Hello")
			default:
				http.NotFound(w, r)
			}
		}))
		for format, wanted := range map[string][]string{"json": {c.want, `"unseen":`}, "text": {"cannot tell"}} {
			var out strings.Builder
			args := []string{"page", "--purpose", "ai-training", "--format", format, server.URL + "/a"}
			status := cli.Run(args, strings.NewReader(""), &out, io.Discard)
			for _, want := range wanted {
				if status != 2 || !strings.Contains(out.String(), want) || strings.Contains(out.String(), "unstated") {
					t.Errorf("%+v: exit status %d, %s", c, status, &out)
				}
			}
		}
		server.Close()
	}
}
