package logs

import (
	"strings"
	"testing"

	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/source"
)

func TestAPageNamesItsSite(t *testing.T) {
	const line = `192.0.2.1 - - [01/Mar/2026:10:00:00 +0000] "GET / HTTP/1.1" 200 5 "-" "bingbot/2.0"` + "\n"
	const fetched = "https://file.example/robots.txt"
	for _, c := range []struct{ host, log, robots, want string }{
		{"Shop.example", line, fetched, "Who came to shop.example, and who obeyed"},
		{"", "log.example:443 " + line, fetched, "Who came to log.example, and who obeyed"},
		{"", line, fetched, "Who came to file.example, and who obeyed"},
		{"", line, "live.txt", "Who came, and who obeyed live.txt"},
	} {
		a, err := newAnalysis(Config{Request: Request{Host: c.host}, Versions: []Version{{Site: verdict.SiteOf(source.New(c.robots, nil))}}})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := a.Read(t.Context(), strings.NewReader(c.log)); err != nil {
			t.Fatal(err)
		}
		result, err := a.Result()
		if err != nil {
			t.Fatal(err)
		}
		if got := result.Page(30).Title; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
