package accesslog

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// ParseLayout reads an nginx log_format or an Apache LogFormat: the directive as it stands in the
// configuration, or only its string.
func ParseLayout(text string) (*Layout, error) {
	text, raw, err := formatString(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	parts := nginxParts(text)
	if len(apacheVariable.FindAllString(text, -1)) > len(nginxVariable.FindAllString(text, -1)) {
		parts, err = apacheParts(text)
		if err != nil {
			return nil, err
		}
	}
	layout, err := compile(parts)
	if err == nil {
		layout.raw = raw
	}
	return layout, err
}

const doubleQuoted = `"(?:[^"\\]|\\.)*"`

var (
	configWord = regexp.MustCompile(`(?s)#[^\n]*|` + doubleQuoted + `|'(?:[^'\\]|\\.)*'|;|[^\s;]+`)
	// A format may itself start with a quote, as in "$request" $status.
	onlyStrings = regexp.MustCompile(`(?s)^(?:'|` + doubleQuoted + `(?:\s+\w+)?;?$)`)
	directives  = []string{"log_format", "logformat", "customlog"}
	unquote     = strings.NewReplacer(`\"`, `"`, `\'`, `'`, `\\`, `\`, `\t`, "\t", `\n`, "")
)

// formatString takes the format out of its directive and its quotes.
func formatString(text string) (format string, raw bool, err error) {
	text = strings.NewReplacer("\\\r\n", "", "\\\n", "").Replace(text)
	isCommentOrEnd := func(w string) bool { return w[0] == '#' || w == ";" }
	words := slices.DeleteFunc(configWord.FindAllString(text, -1), isCommentOrEnd)
	isDirective := func(word string) bool { return slices.Contains(directives, strings.ToLower(word)) }
	switch {
	case len(words) > 0 && isDirective(words[0]):
		if slices.ContainsFunc(words[1:], isDirective) {
			return "", false, errors.New("there are several formats: give only the one that the log was written with")
		}
		if strings.EqualFold(words[0], "LogFormat") {
			words = words[1:]
		} else {
			words = words[min(2, len(words)):] // past the format's name, or the file's
		}
	case !onlyStrings.MatchString(text):
		return unquote.Replace(text), false, nil
	}
	for _, word := range words {
		switch quote := word[0]; {
		case quote != '"' && quote != '\'':
			// Else it is the name of Apache's format, or a condition.
			raw = raw || word == "escape=none"
			if strings.Contains(word, "$") {
				format += word
			}
		case len(word) < 2 || word[len(word)-1] != quote:
			return "", false, errors.New("a quote in the format is not closed: paste all of its lines")
		case format == "" || !strings.Contains(format, "%") || strings.Contains(format, "$"):
			format += unquote.Replace(word[1 : len(word)-1])
		}
	}
	return format, raw, nil
}

// cut splits a format into fixed text and variables.
func cut(text string, variable *regexp.Regexp, meaning func(match []string) []part) (parts []part) {
	fixed := variable.Split(text, -1)
	for i, match := range variable.FindAllStringSubmatch(text, -1) {
		parts = append(append(parts, part{then: fixed[i]}), meaning(match)...)
	}
	return append(parts, part{then: fixed[len(fixed)-1]})
}

var nginxVariable = regexp.MustCompile(`\$(?:(\w+)|\{(\w+)\})`)

// variables has nginx's names, which Apache's are turned into.
var variables = map[string]part{
	"time_local": {field: when, shape: phrase}, "time_iso8601": {field: when}, "msec": {field: when},
	"remote_addr": {field: client}, "remote_port": {shape: number}, "remote_user": {shape: phrase},
	"http_x_forwarded_for":      {field: forwarded, shape: phrase},
	"proxy_add_x_forwarded_for": {field: forwarded, shape: phrase},

	"host": {field: host}, "http_host": {field: host}, "server_name": {field: site}, "server_port": {shape: number},
	"request": {field: requestLine, shape: phrase}, "request_method": {field: method}, "request_uri": {field: target},
	"uri": {field: path, shape: phrase}, "document_uri": {field: path, shape: phrase},
	"args": {field: query}, "query_string": {field: query},
	"http_user_agent": {field: agent, shape: phrase}, "http_referer": {}, "status": {field: status, shape: number},
	"body_bytes_sent": {field: size, shape: number}, "bytes_sent": {field: size, shape: number},
}

// clientHeaders are those in which a proxy names the client alone. They serve for X-Forwarded-For.
var clientHeaders = of("http_cf_connecting_ip http_true_client_ip http_x_real_ip proxy_protocol_addr")

func variable(written, name string) part {
	p, ok := variables[name]
	switch {
	case ok:
	case slices.Contains(clientHeaders, name):
		p.field = forwarded
	case strings.Contains(name, "http_") || strings.HasPrefix(name, "cookie_"):
		p.shape = phrase
	case strings.HasPrefix(name, "upstream_"):
		p.shape = list
	}
	p.name = written
	return p
}

func nginxParts(text string) []part {
	return cut(text, nginxVariable, func(m []string) []part {
		return []part{variable(m[0], strings.ToLower(m[1]+m[2]))}
	})
}

var (
	apacheVariable = regexp.MustCompile(`%[<>!\d,]*(?:\{([^}]*)\})?[<>]?(\^t[io]|[a-zA-Z%])`)
	apacheNames    = map[string]string{
		"a": "remote_addr", "h": "remote_addr", "u": "remote_user", "v": "server_name", "V": "host", "p": "server_port",
		"r": "request", "m": "request_method", "U": "uri", "q": "args", "s": "status",
		"b": "body_bytes_sent", "B": "body_bytes_sent", "O": "bytes_sent", "o": "sent_http_", "C": "cookie_",
	}
	strftime = strings.NewReplacer(
		"%Y", "2006", "%y", "06", "%m", "01", "%d", "02", "%e", "_2", "%b", "Jan", "%h", "Jan",
		"%B", "January", "%a", "Mon", "%A", "Monday", "%H", "15", "%I", "03", "%p", "PM", "%M", "04", "%S", "05",
		"%F", "2006-01-02", "%T", "15:04:05", "%R", "15:04", "%D", "01/02/06", "%z", "-0700",
		"msec_frac", "000", "usec_frac", "000000")
)

func apacheParts(text string) (parts []part, err error) {
	parts = cut(text, apacheVariable, func(m []string) []part {
		written, argument, letter := m[0], m[1], m[2]
		switch letter {
		case "%":
			return []part{{then: "%"}}
		case "i":
			return []part{variable(written, "http_"+strings.ReplaceAll(strings.ToLower(argument), "-", "_"))}
		case "t":
			argument = strings.TrimPrefix(strings.TrimPrefix(argument, "begin:"), "end:")
			switch argument {
			case "", "begin", "end":
				return []part{{then: "["}, variable(written, "time_local"), {then: "]"}}
			case "sec", "msec", "usec", "%s":
				return []part{variable(written, "msec")}
			}
			layout := strftime.Replace(argument)
			if strings.Contains(layout, "%") {
				err = errors.New("the time " + written + " cannot be read: log %t, or spell it with %F, %T and %z")
			}
			return []part{{name: written, field: when, shape: phrase, timeLayout: layout}}
		}
		return []part{variable(written, apacheNames[letter])}
	})
	return parts, err
}
