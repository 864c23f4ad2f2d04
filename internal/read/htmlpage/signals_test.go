package htmlpage

import (
	"bytes"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/robots/robots/internal/engine/dialect"
)

func TestReadSignalsMissesNothingThatReadFinds(t *testing.T) {
	pieces := []string{
		"<meta name=robots content=noai>", `<META content="a>b, noai" name = 'ShopBot'>`, "<meta name=x content=y>",
		`<meta name="tdm-reservation" content="1">`, `<meta a="`, "<meta", "<m", "<", ">", `"`, "'", "=", " ", "abc",
		"<script>", "</script>", "<!--", "-->", "<template>", "</template>", "<p>",
	}
	random, agent := rand.New(rand.NewPCG(1, 2)), dialect.Agent{Name: "ShopBot"}
	header := http.Header{"Content-Type": {"text/html; charset=utf-8"}}
	for range 20_000 {
		body := ""
		for range random.IntN(9) {
			body += pieces[random.IntN(len(pieces))]
		}
		all, _ := Read(strings.NewReader(body), header)
		some, _ := ReadSignals([]byte(body), true, header, agent)
		want, got := all.Usage(agent, dialect.Training, time.Time{}), some.Usage(agent, dialect.Training, time.Time{})
		if got != want {
			t.Fatalf("%s: got %v, want %v", body, got, want)
		}
	}
}

func FuzzSignals(f *testing.F) {
	f.Add([]byte(`<head><META content="a>b, noai" name = 'ShopBot'><script>"<meta name=robots content=noai>"</script>`))
	f.Add([]byte(`<meta charset=latin1><!-- <meta a=" --><p><meta name="&#116;dm-reservation" content=1>`))
	agent, header := dialect.Agent{Name: "ShopBot"}, http.Header{"Content-Type": {"text/html"}}
	f.Fuzz(func(t *testing.T, body []byte) {
		all, err := Read(bytes.NewReader(body), header)
		if err != nil {
			return
		}
		some, err := ReadSignals(body, true, header, agent)
		want, got := all.Usage(agent, dialect.Training, time.Time{}), some.Usage(agent, dialect.Training, time.Time{})
		if err != nil || got.Stance != want.Stance {
			t.Errorf("got %v and %v, want %v", got, err, want)
		}
	})
}
