package page

import (
	"compress/zlib"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/robots/robots/internal/read/weburl"
	"github.com/robots/robots/internal/verdict/crawlers"
)

func fetchFrom(t *testing.T, target string, timeout time.Duration, handler http.HandlerFunc) Visit {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	u, err := weburl.ParseAbsolute(server.URL + target)
	if err != nil {
		t.Fatal(err)
	}
	return Fetch(t.Context(), server.Client().Transport, u, timeout)
}

func TestADrippingPageEnds(t *testing.T) {
	v := fetchFrom(t, "/", 20*time.Millisecond, func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			io.WriteString(w, "<p>")
			http.NewResponseController(w).Flush()
			time.Sleep(time.Millisecond)
		}
	})
	if v.Page != nil || v.Err == nil || !strings.Contains(v.Err.Error(), "did not end within 20ms") {
		t.Errorf("error: %v", v.Err)
	}
}

func TestAnEndlessPageIsCut(t *testing.T) {
	v := fetchFrom(t, "/", time.Minute, func(w http.ResponseWriter, r *http.Request) {
		for chunk := strings.Repeat("<p>", 1<<14); r.Context().Err() == nil; {
			io.WriteString(w, chunk)
		}
	})
	if v.Err != nil || !v.Page.Truncated {
		t.Errorf("error: %v", v.Err)
	}
}

func TestTheURLIsSentAsWritten(t *testing.T) {
	for typed, want := range map[string]string{"": "/", "?a": "/?a", "/a%2fb/ü#top": "/a%2fb/%C3%BC", "//a": "//a", "/a|b?c": "/a|b?c"} {
		fetched := fetchFrom(t, typed, time.Minute, func(w http.ResponseWriter, r *http.Request) {
			if got := strings.TrimPrefix(r.RequestURI, "http://"+r.Host); got != want {
				t.Errorf("%q was sent as %q, want %q", typed, got, want)
			}
		})
		if fetched.Last().Status != http.StatusOK {
			t.Errorf("%q: %v", typed, fetched.Err)
		}
	}
}

func TestEndlessRedirectsEndAtTheLimit(t *testing.T) {
	v := fetchFrom(t, "/", time.Minute, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Path+"x", http.StatusFound)
	})
	if v.Err == nil || len(v.Hops) != MaxRedirects+1 {
		t.Errorf("%d hops, then %v", len(v.Hops), v.Err)
	}
}

func TestALocationIsEscapedAsByABrowser(t *testing.T) {
	for location, want := range map[string]string{
		"/p?a=b c": "/p?a=b%20c", "/é?é": "/%C3%A9?%C3%A9", "/\xe9?\xe9": "/%E9?%E9", "/a\tb": "/ab", "/p?100%": "/p?100%",
	} {
		v := fetchFrom(t, "/", time.Minute, func(w http.ResponseWriter, r *http.Request) {
			if r.RequestURI != want {
				w.Header().Set("Location", location)
				w.WriteHeader(http.StatusFound)
			}
		})
		if last := v.Last(); last.Status != http.StatusOK || last.URL.Target != want {
			t.Errorf("%q led to %q: %v", location, last.URL.Target, v.Err)
		}
	}
}

func TestALocationMayHaveAnInternationalHost(t *testing.T) {
	to, err := redirect(weburl.URL{}, "https://Bücher.test/é")
	if err != nil || to.String() != "https://xn--bcher-kva.test/%C3%A9" {
		t.Errorf("%v, %v", to, err)
	}
}

func TestAPagePackedInAWayThatWasNotAskedFor(t *testing.T) {
	for coding, pack := range map[string]func(io.Writer) io.WriteCloser{
		"br":      func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"deflate": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"zstd": func(w io.Writer) io.WriteCloser {
			packer, _ := zstd.NewWriter(w)
			return packer
		},
	} {
		v := fetchFrom(t, "/", time.Minute, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Content-Encoding", coding)
			packer := pack(w)
			io.WriteString(packer, "<meta name=robots content=noindex>"+strings.Repeat("<p>", 100))
			packer.Close()
		})
		if got := v.Obstacle([]crawlers.Crawler{crawlers.Named("Googlebot")}, time.Now()); got.Cause != NoIndex {
			t.Errorf("%s: got %+v", coding, got)
		}
	}
}
