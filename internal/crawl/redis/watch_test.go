package redis

import (
	"strings"
	"testing"

	"github.com/robots/robots/internal/testutil/program"
	"github.com/robots/robots/internal/testutil/redistest"
)

func watch(s *Store) chan error {
	news := make(chan error, 100)
	s.Watch(func(err error) { news <- err })
	return news
}

func next(t *testing.T, news chan error) error {
	t.Helper()
	program.Eventually(t, "a watcher to be called", func() bool { return len(news) > 0 })
	return <-news
}

func TestWatchersHearEachChangeOnce(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	s := open(t, server.URL+patient)
	// A watcher that uses the store must not hold up the others for good.
	s.Watch(func(error) {
		s.Healthy()
		s.Watch(func(error) {})
	})
	early := watch(s)
	server.Kill()
	get(s, "alone")
	get(s, "still alone")
	late := watch(s)
	server.Restart()
	program.Eventually(t, "the store to rejoin", s.Healthy)
	for _, news := range []chan error{early, late} {
		lost, found := next(t, news), next(t, news)
		if lost == nil || found != nil || len(news) > 0 {
			t.Errorf("told %v, then %v, then %d more", lost, found, len(news))
		}
	}
}

func TestAwayAtTheStartIsNews(t *testing.T) {
	t.Parallel()
	for _, scheme := range []string{"redis", "redis+cluster", "redis+sentinel"} {
		url := strings.Replace(silent(t), "redis", scheme, 1) + "/0?read_timeout=50ms"
		if next(t, watch(open(t, url))) == nil {
			t.Errorf("%s: found", scheme)
		}
	}
}

func TestASlowStartIsNoOutage(t *testing.T) {
	t.Parallel()
	s := open(t, silent(t)+"?read_timeout=1h")
	if news := watch(s); s.link.told != nil {
		t.Errorf("told %v", <-news)
	}
}

func TestAChangedPasswordIsNews(t *testing.T) {
	server := redistest.Start(t)
	s := open(t, server.URL+patient)
	news := watch(s)
	server.Client.ConfigSet(ctx, "requirepass", "secret")
	server.Client.ClientKillByFilter(ctx, "TYPE", "normal")
	get(s, "alone")
	if err := next(t, news); err == nil || !strings.Contains(err.Error(), "password is wrong or missing") {
		t.Errorf("told %v", err)
	}
}
