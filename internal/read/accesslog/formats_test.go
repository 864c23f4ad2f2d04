package accesslog

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const nginxError = `2026/03/01 12:00:05 [error] 7#7: *1 open() "/a" failed, client: 192.0.2.1, request: "GET /a HTTP/1.1"`

// samples has the request named hosted in every format, by the format's name.
var samples = map[string]string{
	"combined":   someHost + " " + plain,
	"CloudFront": front + "/a\t200\tA%20Bot/1\tb\tshop.example",
	"W3C": "#Fields: date time cs-host c-ip cs-method cs-uri sc-status sc-bytes cs(User-Agent)\n" +
		"2026-03-01 12:00:05 shop.example 192.0.2.1 GET /a?b 200 5 A+Bot/1",
	"Caddy":                  caddy + "1772366405.75}",
	"Caddy in console lines": "2026/03/01 12:00:05.000\t\x1b[34mINFO\x1b[0m\thttp.log.access\thandled request\t" + strings.TrimSuffix(caddy, `,"ts":`) + "}",
	"Cloudflare":             flare + "1772366405}",
	"AWS ALB": `h2 2026-03-01T12:00:05.000000Z app/a/1 192.0.2.1:99 - -1 -1 -1 200 - 34 5 ` +
		`"GET https://shop.example/a?b HTTP/2.0" "A Bot/1" - - - "Root=1" "-" "-" 0`,
	"AWS ELB": `2026-03-01T12:00:05.000000Z lb 192.0.2.1:99 10.0.0.1:80 0.1 0.1 0.1 200 200 0 5 ` +
		`"GET http://shop.example/a?b HTTP/1.1" "A Bot/1" - -`,
	"Envoy": `[2026-03-01T12:00:05.000Z] "GET /a?b HTTP/1.1" 200 - 9 5 2 1 "192.0.2.1,10.0.0.9" "A Bot/1" "id" "shop.example" "10.0.0.1:80"`,
	"Istio": `[2026-03-01T12:00:05.000Z] "GET /a?b HTTP/1.1" 200 - via_upstream - "-" 9 5 2 1 "-" "A Bot/1" "id" "shop.example" ` +
		`"10.0.0.1:80" outbound|80||web 10.0.0.2:1 10.0.0.2:8080 192.0.2.1:99 - default`,
	"Envoy JSON": `{"start_time":"2026-03-01T12:00:05.000Z","method":"GET","path":"/a?b","response_code":200,"response_flags":"-",` +
		`"bytes_sent":5,"user_agent":"A Bot/1","authority":"shop.example","downstream_remote_address":"192.0.2.1:99","x_forwarded_for":null}`,
	"Traefik": `{"ClientHost":"192.0.2.1","DownstreamStatus":200,"DownstreamContentSize":5,"RequestHost":"shop.example",` +
		`"RequestMethod":"GET","RequestPath":"/a?b","StartUTC":"2026-03-01T12:00:05Z","request_User-Agent":"A Bot/1","level":"info","msg":""}`,
	"Google Cloud": `{"timestamp":"2026-03-01T12:00:05Z","httpRequest":{"requestMethod":"GET","requestUrl":"https://shop.example/a?b",` +
		`"status":200,"responseSize":"5","userAgent":"A Bot/1","remoteIp":"192.0.2.1"},"jsonPayload":{"statusDetails":"ok"}}`,
	"Vercel": `{"message":"hello","requestId":"1","proxy":{"timestamp":1772366405000,"method":"GET","host":"shop.example","path":"/a?b",` +
		`"userAgent":["A Bot/1"],"clientIp":"192.0.2.1","statusCode":200,"responseByteSize":5}}`,
	"Azure Front Door": `{"time":"2026-03-01T12:00:05.0000000Z","properties":{"httpMethod":"GET","requestUri":"https://shop.example/a?b",` +
		`"responseBytes":"5","userAgent":"A Bot/1","clientIp":"203.0.113.9","socketIp":"192.0.2.1","httpStatusCode":"200"}}`,
	"Fastly": `{"timestamp":"2026-03-01T12:00:05+0000","client_ip":"192.0.2.1","host":"shop.example","url":"/a?b","request_method":"GET",` +
		`"request_user_agent":"A Bot/1","response_status":200,"response_body_size":5,"fastly_is_edge":true}`,
	"Akamai DataStream": `{"reqTimeSec":"1772366405.171","cliIP":"192.0.2.1","reqHost":"shop.example","reqMethod":"GET",` +
		`"reqPath":"a","queryStr":"b","UA":"A+Bot%2F1","statusCode":"200","bytes":"5"}`,
	"ECS": `{"@timestamp":"2026-03-01T12:00:05Z","source":{"ip":"192.0.2.1"},"url":{"original":"/a?b","domain":"shop.example"},` +
		`"user_agent.original":"A Bot/1","http":{"request":{"method":"GET"},"response":{"status_code":200,"body":{"bytes":5}}}}`,
	"nginx JSON": `{"time_local":"01/Mar/2026:13:00:05 +0100","remote_addr":"192.0.2.1","host":"shop.example",` +
		`"request":"GET /a?b HTTP/1.1","status":"200","body_bytes_sent":"5","http_user_agent":"A\x20Bot/1"}`,
}

func eachLine(wrap func(string) string) func(string) string {
	return func(log string) string {
		lines := strings.Split(log, "\n")
		for i := range lines {
			lines[i] = wrap(lines[i])
		}
		return strings.Join(lines, "\n")
	}
}

func after(prefix string) func(string) string {
	return eachLine(func(line string) string { return prefix + line })
}

func within(envelope, ending string) func(string) string {
	return eachLine(func(line string) string {
		text, _ := json.Marshal(line + ending)
		return fmt.Sprintf(envelope, text)
	})
}

const outerTime = "2026-04-04T04:04:04.123456789Z"

var wrappers = map[string]func(string) string{
	"nothing":          after(""),
	"RFC 3164":         after("<190>Apr  4 04:04:04 web1 nginx: "),
	"RFC 3164, bare":   after("<190>Apr  4 04:04:04 nginx: "),
	"RFC 5424":         after(`<190>1 ` + outerTime + ` web1 nginx 7 - [a b="\] c"][d] `),
	"rsyslog":          after("2026-04-04T04:04:04.123456+02:00 10.0.0.9 docker/web[7]: "),
	"journalctl":       after("Apr 04 04:04:04 web1 caddy[7]: "),
	"Compose":          after("\x1b[36mweb-1  | \x1b[0m"),
	"kubectl":          after("[pod/web-1/nginx] " + outerTime + " "),
	"CRI":              after(outerTime + " stdout F "),
	"grep":             after("/var/log/nginx/access.log.1:"),
	"Docker":           within(`{"log":%s,"stream":"stdout","time":"`+outerTime+`"}`, "\n"),
	"journalctl, JSON": within(`{"MESSAGE":%s,"_HOSTNAME":"web1"}`, ""),
	"Fluent Bit":       within(`{"date":1775275444.1,"log":%s,"kubernetes":{"host":"node1"}}`, ""),
	"Vector":           within(`{"host":"web1","message":%s,"source_type":"file","timestamp":"`+outerTime+`"}`, ""),
	"Filebeat":         within(`{"@timestamp":"`+outerTime+`","agent":{"name":"web1"},"log":{"offset":1},"message":%s}`, ""),
	"Google":           within(`{"textPayload":%s,"timestamp":"`+outerTime+`"}`, ""),
	"CRI, in pieces": eachLine(func(line string) string {
		return outerTime + " stdout P " + line[:9] + "\n" + outerTime + " stderr F " + nginxError + "\n" + outerTime + " stdout F " + line[9:]
	}),
	"journalctl, bytes": eachLine(func(line string) string {
		return `{"MESSAGE":` + strings.ReplaceAll(fmt.Sprint([]byte(line)), " ", ",") + "}"
	}),
}

func expect(t *testing.T, o Options, log string, want ...Request) Stats {
	t.Helper()
	got, stats, err := o.readAll(log)
	if err != nil || stats.Unreadable > 0 || !slices.Equal(got, want) {
		t.Errorf("%.900s\n got %.900v, %v, %v\nwant %.900v", log, got, stats, err, want)
	}
	return stats
}

func TestEveryFormatInEveryWrapper(t *testing.T) {
	for name, sample := range samples {
		format := strings.TrimSuffix(name, " in console lines")
		if stats := expect(t, Options{}, sample, hosted); !slices.Equal(stats.Formats, []string{format}) {
			t.Errorf("%s is taken for %q", name, stats.Formats)
		}
		for _, wrap := range wrappers {
			if stats := expect(t, Options{}, wrap(nginxError+"\n"+sample), hosted); stats.Warnings != nil {
				t.Errorf("%s: %q", wrap(sample), stats.Warnings)
			}
		}
	}
}

func TestWrappersNest(t *testing.T) {
	layout, _ := ParseLayout(`$remote_addr - $remote_user [$time_local] "$request" $status $bytes_sent "$http_referer" "$http_user_agent"`)
	for innerName, inner := range wrappers {
		for outerName, outer := range wrappers {
			if innerName == "CRI, in pieces" && (strings.HasPrefix(outerName, "CRI") || outerName == "Docker") {
				continue // one runtime cuts a line, not two
			}
			expect(t, Options{}, outer(inner(plain)), usual)
			expect(t, Options{Layout: layout}, outer(inner(plain)), usual)
		}
	}
	stats := expect(t, Options{}, wrappers["Vector"](wrappers["rsyslog"](plain)), usual)
	if want := "combined"; !slices.Equal(stats.Formats, []string{want}) {
		t.Errorf("got %q, want %q", stats.Formats, want)
	}
}

func TestLongLineThatDockerCut(t *testing.T) {
	long := request("", "/"+strings.Repeat("a", 20_000), "A Bot/1")
	line := strings.Replace(plain, "/a?b", long.Target, 1)
	first := within(`{"log":%s,"stream":"stdout"}`, "")(line[:16<<10]) + "\n"
	expect(t, Options{}, first+wrappers["Docker"](line[16<<10:]), long)
	if _, stats, _ := readAll(plain + "\n" + first); stats.Unreadable != 1 || stats.Samples[0].Err != errCutShort {
		t.Errorf("a line without its end: %v", stats)
	}
}

func TestDocuments(t *testing.T) {
	const n = 1000 // more than a line holds
	gcp, event := samples["Google Cloud"], within(`{"timestamp": 1, "message": %s}`, "")(samples["combined"])
	many := func(record, between string) string { return strings.Join(slices.Repeat([]string{record}, n), between) }
	indented := strings.NewReplacer(`{"`, "{\n  \"", `,"`, ",\n  \"").Replace(gcp)
	for _, log := range []string{
		"[" + many(gcp, ",") + "]",
		"[\n" + many(indented, ",\n") + "\n]\n[]\n",
		many(indented, "\n"),
		"{\n  \"events\": [\n" + many(event, ",\n") + "\n  ],\n  \"nextForwardToken\": \"f/1\"\n}\n",
		many(`{"messageType":"DATA_MESSAGE","subscriptionFilters":["a"],"logEvents":[`+event+"]}", ""),
		"[" + gcp + "]\n" + strings.Repeat(samples["combined"]+"\n", n-1),
	} {
		expect(t, Options{}, log, slices.Repeat([]Request{hosted}, n)...)
	}
	_, stats, _ := readAll("[\n" + gcp + ",\n" + gcp[:20] + "\n" + gcp + "]")
	if stats.Requests != 2 || stats.Unreadable != 1 || stats.Samples[0].Line != 3 {
		t.Errorf("with a record cut short: %v", stats)
	}
}

func TestSpellings(t *testing.T) {
	v6 := hosted
	v6.Client = "2001:db8::1"
	empty, unsized := usual, hosted
	empty.Bytes, unsized.Bytes = 0, -1
	for log, want := range map[string]Request{
		strings.Replace(samples["AWS ALB"], "192.0.2.1", v6.Client, 1):         v6,
		strings.Replace(samples["AWS ALB"], "192.0.2.1", "["+v6.Client+"]", 1): v6,
		strings.Replace(samples["combined"], "192.0.2.1", v6.Client, 1):        v6,
		strings.Replace(plain, " 5 ", " - ", 1):                                empty,
		strings.Replace(samples["Caddy"], `"size":5,`, "", 1):                  unsized,
		strings.Replace(plain, "192.0.2.1 -", "10.0.0.1 - [192.0.2.1] -", 1):   usual,
		strings.Replace(plain, "- - ", "- a [b] | 203.0.113.9 - - ", 1):        usual,
		strings.Replace(plain, "Mar", "mars", 1):                               usual,
		strings.Replace(plain, "Mar", "M\xe4r", 1):                             usual,
		strings.Replace(plain, "Mar", "мар.", 1):                               usual,
		strings.Replace(plain, "Mar", " 3月", 1):                                usual,
		`{"date":"2026-03-01","time":"12:00:05","c-ip":"192.0.2.1","cs-method":"GET","cs-uri-stem":"/a","cs-uri-query":"b",` +
			`"sc-status":"200","sc-bytes":"5","cs(User-Agent)":"A%20Bot/1","cs(Host)":"d1.cloudfront.net","x-host-header":"shop.example"}`: hosted,
		`{"date":1772366405.0,"host":"192.0.2.1","method":"GET","path":"/a?b","code":"200","size":"5","agent":"A Bot/1"}`: usual,
		`{"date":1772366405,"host":"192.0.2.1","method":"GET","path":"/a?b","code":200.0,"size":5.0,"agent":"A Bot/1"}`:   usual,
		`{"timestamp":"2026-03-01T12:00:05Z","jsonPayload":` + strings.TrimSuffix(caddy, `,"ts":`) + "}}":                 hosted,
	} {
		expect(t, Options{}, log, want)
	}
}

func TestRequestsOfNoVisitor(t *testing.T) {
	for _, log := range []string{
		samples["Cloudflare"] + "\n" + flare + `1772366405,"ClientRequestSource":"edgeWorkerFetch"}`,
		samples["Cloudflare"] + "\n" + flare + `1772366405,"WorkerSubrequest":true}`,
		flare + `1772366405,"ParentRayID":"00"}` + "\n" + flare + `1772366405,"ParentRayID":"7a"}`,
		samples["Fastly"] + "\n" + strings.Replace(samples["Fastly"], "true", "false", 1),
	} {
		if stats := expect(t, Options{}, log, hosted); len(stats.Warnings) != 1 {
			t.Errorf("%s: warnings %q", log, stats.Warnings)
		}
	}
	expect(t, Options{}, samples["Vercel"]+"\n"+samples["Vercel"], hosted)
}

func TestForwarded(t *testing.T) {
	proxied := strings.Replace(plain, "192.0.2.1", "10.0.0.5", 1)
	for header, want := range map[string]string{
		"192.0.2.1":                          "192.0.2.1",
		"203.0.113.9, 192.0.2.1":             "192.0.2.1",
		"192.0.2.1:99,10.0.0.1, 100.64.0.1":  "192.0.2.1",
		"nonsense, [2001:db8::1]:99, fd00::": "2001:db8::1",
		"10.0.0.7, 10.0.0.1":                 "10.0.0.7",
		"203.0.113.9, unknown":               "10.0.0.5",
		"-":                                  "10.0.0.5",
	} {
		r := usual
		r.Client = want
		expect(t, Options{Forwarded: true}, proxied+` "`+header+`"`, r)
	}
	expect(t, Options{Forwarded: true}, "203.0.113.9, "+plain, usual)
}

func TestWarnings(t *testing.T) {
	proxied := strings.Replace(plain, "192.0.2.1", "10.0.0.5", 1)
	for _, c := range []struct {
		forwarded bool
		log, want string
	}{
		{true, plain, "--forwarded changed nothing"},
		{true, proxied + ` "192.0.2.1, 203.0.113.9"`, "may be a CDN's"},
		{false, proxied + ` "192.0.2.1"`, "add --forwarded"},
		{false, strings.Replace(plain, " +0100", "", 1), "no zone"},
		{false, "web-1 nginx " + plain, "unknown text"},
	} {
		_, stats, err := Options{Forwarded: c.forwarded}.readAll(c.log)
		if err != nil || len(stats.Warnings) != 1 || !strings.Contains(stats.Warnings[0], c.want) {
			t.Errorf("%s: got %q and %v, want %q", c.log, stats.Warnings, err, c.want)
		}
	}
	expect(t, Options{}, "web-1 nginx "+plain, usual)
}

func TestALayoutThatResemblesCombinedIsRefused(t *testing.T) {
	const start = `192.0.2.1 - - ` + stamp + `"GET /a?b HTTP/1.1" 200 5 `
	for end, misplaced := range map[string]bool{
		`"-" "shop.example" "Mozilla/5.0 (X11)"`:        true,
		`"-" "TLSv1.3" "-" 0.1 agent="curl/8.5"`:        true,
		`"-" "-" "A Bot/1"`:                             true,
		`"-" "192.0.2.9, 10.0.0.1" "A Bot/1"`:           true,
		`"A Bot/1" "https://shop.example/"`:             true,
		`"-" "A Bot/1" "nginx/1.25"`:                    false,
		`"-" "Bytespider" "HTTP/2.0" "TLSv1.3/0"`:       false,
		`"-" "-" 7 "web@docker" "http://10.0.0.1:80/1"`: false,
		`"-" "panscient.com" "text/html" "unclosed`:     false,
	} {
		for _, wrap := range wrappers {
			if _, _, err := readAll(wrap(start + end)); (err == errMisplaced) != misplaced || err != nil && !misplaced {
				t.Errorf("%s: %v", wrap(start+end), err)
			}
		}
	}
	odd, bare := start+`"-" "shop.example" "A Bot/1"`+"\n", start+`"-" "shop.example" "-"`+"\n"
	if got, _, err := readAll(odd + bare); len(got) > 0 || err != errMisplaced {
		t.Errorf("a line with no User-Agent: %v, %v", got, err)
	}
	if got, stats, err := readAll(plain + "\n" + odd + bare); len(got) != 2 || stats.Unreadable != 1 || err != nil {
		t.Errorf("one odd line: %v, %v, %v", got, stats, err)
	}
}

func TestJSONWithOnlyARewrittenURLIsMarked(t *testing.T) {
	for fields, want := range map[string]bool{
		`"uri":"/index.php"`:                    true,
		`"path":"/index.php","args":"a"`:        true,
		`"uri":"/a?b"`:                          false,
		`"path":"/a"`:                           false,
		`"uri":"/index.php","request_uri":"/a"`: false,
		`"uri":"/index.php","request":"GET /a"`: false,
	} {
		got, stats, err := readAll(`{"time":"2026-03-01T12:00:05Z","ua":"A Bot/1",` + fields + "}")
		if err != nil || stats.Rewritten != want || want && !got[0].Rewritable {
			t.Errorf("%s: %+v, %v", fields, stats, err)
		}
	}
}
