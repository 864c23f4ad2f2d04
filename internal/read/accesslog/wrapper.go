package accesslog

import (
	"regexp"
	"strings"
)

const (
	isoTime    = `\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?`
	syslogTime = `(?:\pL{3,5}\.? [ \d]?\d \d\d:\d\d:\d\d(?:\.\d+)?|` + isoTime + `)`
	syslogTag  = `[\w./@-]+(?:\[\d+\])?:(?: |$)`
)

// prefixes are what wrappers put before a line. The first that fits is taken off.
var prefixes = []*regexp.Regexp{
	regexp.MustCompile(`^[\w.@-]+ +\|(?: |$)`), // Docker Compose
	regexp.MustCompile(`^\[pod/[^\] ]+\] ?`),   // kubectl
	// RFC 5424's syslog, perhaps with the length that frames it over TCP.
	regexp.MustCompile(`^(?:\d+ )?<\d+>1 (?:\S+ ){5}(?:-|(?:\[(?:[^\]\\]|\\.)*\])+) ?\x{feff}?`),
	// RFC 3164's syslog, rsyslog's files and journalctl.
	regexp.MustCompile(`^(?:(?:\d+ )?<\d+>)?` + syslogTime + ` (?:[\w.:-]+ )??` + syslogTag),
	// docker logs and kubectl logs with --timestamps, and CloudWatch's exports.
	regexp.MustCompile(`^` + isoTime + `(?:[ \t]|$)`),
	regexp.MustCompile(`^[\w./-]*(?:log|\.gz)[\w.-]*:`), // grep
}

var (
	colour       = regexp.MustCompile("\x1b\\[[0-9;]*m")
	criPrefix    = regexp.MustCompile(`^` + isoTime + ` (stdout|stderr) ([PF])\S*(?: |$)`)
	caddyConsole = regexp.MustCompile(`^(\d{4}/\d\d/\d\d [\d:.]+|\d\S*(?: [+-]\d{4})?)\t` +
		`(?i:debug|info|warn|error|panic|fatal)\t([^\t]*)`)
	// The client and ident of the combined format, after a prefix that is none of the above.
	laterClient = regexp.MustCompile(`^[^"]*?[ \t]([\d.]{7,15}|[\da-fA-F]*:[\da-fA-F:.]+) - [^"]*\] "`)

	// message is how a line starts that a server writes about itself.
	message = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`(?:\d{4}/\d\d/\d\d \d\d:\d\d:\d\d|nginx:) \[[a-z]+\] `, // nginx
		`/docker-entrypoint\.sh: `, `\d\d-[\w-]+\.(?:env)?sh: `, // its image
		`\[\w{3} \w{3} [ \d]\d [\d:.]+ \d{4}\] \[`, `AH\d{5}: `, // Apache
		`\[\d\d-\w{3}-\d{4} [\d:]+\] [A-Z]+: `,                       // PHP-FPM
		`[IWEF]\d{4} \d\d:\d\d:\d\d\.\d+ `,                           // ingress-nginx
		`\[[\d-]+ [\d:.]+\]\[\d+\]\[[a-z]+\]`,                        // Envoy
		`time="[^"]+" level=`, isoTime + ` (?:DBG|INF|WRN|ERR|FTL) `, // Traefik
		`(?:Proxy|Server|backend) \S+ (?:started|stopped|is UP|is DOWN|has no server)`, // HAProxy
		`-- (?:Boot|Logs begin|Journal begins|No entries) `, `Attaching to \S+`,        // journalctl, Compose
		`==> .* <==$`, // tail
	}, "|") + `)`)
)

// prefixed reads a line that is in no format as it stands.
func (p *parser) prefixed(line string) error {
	if strings.IndexByte(line, '\x1b') >= 0 && colour.MatchString(line) {
		return p.inside(colour.ReplaceAllString(line, ""))
	}
	// Patterns are quicker on a short text.
	head := line[:min(len(line), 128)]
	if m := criPrefix.FindStringSubmatch(head); m != nil {
		return p.piece(m[1], line[len(m[0]):], m[2] == "P")
	}
	if strings.Contains(head, "\t") {
		if m := caddyConsole.FindStringSubmatch(head); m != nil {
			return p.caddyConsole(m[1], m[2], line)
		}
	}
	if message.MatchString(head) {
		return errMessage
	}
	for _, prefix := range prefixes {
		if at := prefix.FindStringIndex(line); at != nil {
			return p.inside(line[at[1]:])
		}
	}
	if at := laterClient.FindStringSubmatchIndex(line); at != nil && p.Layout == nil {
		err := p.inside(line[at[2]:])
		p.seen.unknownPrefix = p.seen.unknownPrefix || err == nil
		return err
	}
	return errMalformed
}

// caddyConsole reads the time, level, logger, message and JSON that Caddy writes to a terminal.
func (p *parser) caddyConsole(stamp, logger, line string) error {
	_, object, ok := strings.Cut(line, "\t{")
	if !ok || !strings.HasPrefix(logger, "http.log.access") {
		return errMessage
	}
	return p.insideAt(stamp, "{"+object)
}

// insideAt is inside, for a wrapper that may have taken the time out of its record.
func (p *parser) insideAt(stamp, line string) error {
	p.outerTime = stamp
	defer func() { p.outerTime = "" }()
	return p.inside(line)
}

// piece joins the pieces into which a container runtime cuts a long line.
func (p *parser) piece(stream, text string, more bool) error {
	start := &p.unfinished[0]
	if stream == "stderr" {
		start = &p.unfinished[1]
	}
	line := *start
	if len(line) <= MaxLine {
		line += text
	}
	if more {
		*start = line
		return errAside
	}
	*start = ""
	if len(line) > MaxLine {
		return errTooLong
	}
	return p.inside(line)
}

// envelopes are the keys under which shippers keep a line, or the object that it was.
var envelopes = []string{
	"log",                        // Docker, Fluent Bit, Fluentd
	"MESSAGE",                    // the journal
	"textPayload", "jsonPayload", // Google Cloud Logging
	"event.original", // Filebeat, Logstash
	"message",        // those, Vector, CloudWatch
	"@message",       // CloudWatch Logs Insights
	"_source",        // Elasticsearch
	"line",           // Loki
}

var envelopeKeys = of("stream logtag _p timestamp")

// envelope reads what a shipper's record holds.
func (p *parser) envelope(r *record) error {
	const dockerPiece = 16 << 10
	for _, key := range envelopes {
		switch value := r.values[key]; {
		case key == "jsonPayload" && value.IsObject():
			return p.insideAt(r.values["timestamp"].Str, value.Raw)
		case key == "_source" && value.IsObject():
			return p.inside(value.Raw)
		case key == "MESSAGE" && value.IsArray(): // the journal's way with text that is not printable
			var line []byte
			for _, b := range value.Array() {
				line = append(line, byte(b.Int()))
			}
			return p.inside(string(line))
		case !strings.HasPrefix(value.Raw, `"`):
		case hasAny(r, "stream"):
			more := r.values["logtag"].Str == "P" || r.values["_p"].Str == "P" ||
				len(value.Str) == dockerPiece && !strings.HasSuffix(value.Str, "\n")
			return p.piece(r.values["stream"].Str, value.Str, more)
		default:
			return p.inside(value.Str)
		}
	}
	return errMalformed
}
