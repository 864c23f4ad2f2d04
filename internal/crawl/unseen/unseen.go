// Package unseen decides whether a site's answer was kept from this client. What was not
// seen is not known to allow anything, nor to be broken: other crawlers may get the real file.
package unseen

import (
	"errors"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"syscall"
)

// A Cause is why an answer was not seen.
type Cause string

const (
	// Refusal is a plain 4xx, such as 401, 403 or a web firewall's 406. Each dialect has a reading of those.
	Refusal Cause = "refusal"
	// Challenge is a firewall's page in place of the site's, under any status.
	Challenge Cause = "challenge"
	// Unreadable is an answer that this client cannot parse or unpack.
	Unreadable Cause = "unreadable"
	// Local is a failure on this side of the web: of the machine, or of its proxy.
	Local Cause = "local"
)

// Redis and the archive keep only a status and a problem, so a problem's opening words name its cause.
// They are stored, and must not change.
const (
	challengeWords  = "a firewall's challenge"
	unreadableWords = "an answer that this client cannot read"
	localWords      = "a failure on this client's side"
)

// An Answer is one that was not seen.
type Answer struct {
	Cause Cause
	// Status is 0 if none could be read.
	Status int
	// Problem says in a few words what came, with the status.
	Problem string
}

// Of returns what a status and a problem from [Problem] amount to, or nil if nothing was kept from this client.
func Of(status int, problem string) *Answer {
	switch {
	case strings.HasPrefix(problem, challengeWords):
		return &Answer{Challenge, status, problem}
	case strings.HasPrefix(problem, unreadableWords):
		return &Answer{Unreadable, status, problem}
	case strings.HasPrefix(problem, localWords):
		return &Answer{Local, status, problem}
	case status == http.StatusProxyAuthRequired:
		return &Answer{Local, status, proxyProblem}
	case status == http.StatusNotFound, status == http.StatusGone: // there is no file
		return nil
	case status == http.StatusTooManyRequests: // an outage, to every crawler
		return nil
	case status/100 == 4:
		return &Answer{Refusal, status, StatusWords(status)}
	}
	return nil
}

// Saved returns nil unless a file at hand is a challenge page, saved in place of the site's own.
func Saved(text string) *Answer {
	if !isChallenge(0, nil, []byte(text[:min(len(text), MaxPage)])) {
		return nil
	}
	return &Answer{Cause: Challenge, Problem: challengeWords + ", saved as if it were the file"}
}

// HidesStatus reports whether even the status tells nothing of what crawlers get. A nil Answer hides nothing.
func (a *Answer) HidesStatus() bool { return a != nil && a.Cause != Refusal }

// Remedy says what a site's owner can do to be answered.
func (a *Answer) Remedy() string {
	switch {
	case a.Status == http.StatusUnauthorized:
		return "send an Authorization header with --request-header, or use a saved copy"
	case a.Cause == Challenge && a.Status == 0:
		return "save it from a browser, or take it from the server"
	case a.Cause == Unreadable:
		return "correct the server's answer, or use a saved copy"
	case a.Cause == Local:
		return "check this machine's proxy settings and its limit of open files, and try again"
	}
	return "have the firewall let this client fetch it, or use a saved copy"
}

const proxyProblem = localWords + ": its proxy asks for a password (status 407)"

// Problem words an answer that hides its status, and returns "" for any other. It takes
// either an error, or a status with as much of the header and body as is known.
func Problem(status int, header http.Header, body []byte, err error) string {
	switch {
	case err != nil:
		return errorProblem(err)
	case status == http.StatusProxyAuthRequired:
		return proxyProblem
	case isChallenge(status, header, body):
		return challengeWords + ", with " + StatusWords(status)
	}
	return ""
}

// StatusWords gives a status with its name, as in "status 403 Forbidden".
func StatusWords(status int) string {
	return strings.TrimSpace("status " + strconv.Itoa(status) + " " + http.StatusText(status))
}

// ErrUndecodable is wrapped by the error for a body that cannot be unpacked.
var ErrUndecodable = errors.New("it came with Content-Encoding")

// malformed matches net/http's errors for an answer that it will not parse. Most have no type of their own.
var malformed = regexp.MustCompile(`malformed (HTTP|MIME|chunked)|transfer encoding|(bad|empty|multiple) Content-Length|` +
	`bad trailer key|response headers exceeded|header list larger|invalid header field|PROTOCOL_ERROR`)

// IsMalformed reports whether err is for an answer that came, and broke the rules of HTTP.
func IsMalformed(err error) bool { return malformed.MatchString(err.Error()) }

func errorProblem(err error) string {
	dial, _ := errors.AsType[*net.OpError](err)
	switch text := err.Error(); {
	case Of(0, text) != nil: // a problem that was stored
		return text
	case strings.HasPrefix(text, "Proxy Auth"): // of a refused CONNECT, net/http keeps only the reason phrase
		return proxyProblem
	case isExhausted(text), dial != nil && dial.Op == "proxyconnect":
		return localWords + ": " + text
	case errors.Is(err, ErrUndecodable), IsMalformed(err):
		return unreadableWords + ": " + strings.TrimPrefix(text, "net/http: HTTP/1.x transport connection broken: ")
	}
	return ""
}

// isExhausted goes by the text, since a failed DNS lookup keeps only that of its cause.
func isExhausted(text string) bool {
	return strings.Contains(text, syscall.EMFILE.Error()) || strings.Contains(text, syscall.ENOBUFS.Error())
}
