package cli

import (
	"cmp"
	"errors"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/robots/robots/internal/crawl/guard"
)

// parseUpstream never quotes the address, which may hold a password.
func parseUpstream(address, password string) (*url.URL, error) {
	u, err := url.Parse(address)
	// A password with a bare /, ? or # can parse, as a host and what follows one.
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" ||
		strings.Trim(u.Path, "/") != "" || strings.ContainsAny(address, "?#") {
		return nil, errors.New("--upstream-proxy takes http://HOST:PORT or http://USER@HOST:PORT, or the same with https: " +
			"put a password in ROBOTS_UPSTREAM_PASSWORD, or percent-encode it")
	}
	// One read from a file often ends in a line break.
	password = strings.TrimRight(password, "\r\n")
	_, hasPassword := u.User.Password()
	switch {
	case password == "":
	case u.User == nil:
		return nil, errors.New("ROBOTS_UPSTREAM_PASSWORD needs a user: give --upstream-proxy as http://USER@HOST:PORT")
	case hasPassword:
		return nil, errors.New("--upstream-proxy and ROBOTS_UPSTREAM_PASSWORD both have a password: keep one")
	default:
		u.User = url.UserPassword(u.User.Username(), password)
	}
	return u, nil
}

// isOwn reports whether a proxy's URL plainly names the daemon itself.
func (d *daemon) isOwn(proxy *url.URL) bool {
	host, port, _ := net.SplitHostPort(d.listener.Addr().String())
	return proxy.Port() == port && (proxy.Hostname() == host || guard.IsLoopback(proxy.Hostname()))
}

var proxyVariables = []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"}

// warnOfIgnored names those of the variables that lead to a proxy which is not used. Their values may hold passwords.
func (d *daemon) warnOfIgnored(variables ...string) {
	var ignored []string
	for _, name := range variables {
		value := fromEitherCase(name)
		if value != "" && !d.uses(value) {
			ignored = append(ignored, name)
		}
	}
	if d.upstream != nil && fromEitherCase("NO_PROXY") != "" {
		ignored = append(ignored, "NO_PROXY")
	}
	if ignored != nil {
		d.log.Warn("proxy variables are set but ignored: a proxy is used only if --upstream-proxy names it",
			"ignored", strings.Join(ignored, " "))
	}
}

func fromEitherCase(name string) string {
	return cmp.Or(os.Getenv(name), os.Getenv(strings.ToLower(name)))
}

// uses reports whether a proxy variable's value names the daemon or its upstream.
func (d *daemon) uses(value string) bool {
	if !strings.Contains(value, "://") {
		value = "http://" + value
	}
	u, err := url.Parse(value)
	return err == nil && (d.isOwn(u) || d.upstream != nil && u.Host == d.upstream.Host)
}
