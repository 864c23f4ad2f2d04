package accesslog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A source has values by name: a JSON record, or a row of a W3C log.
type source interface {
	get(name string) (value string, ok bool)
}

func hasAny(from source, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, ok := from.get(name)
		return ok
	})
}

// fields fills p.entry from a source in a format.
func (p *parser) fields(f *format, from source) error {
	p.entry = entry{format: f.name, utc: f.utc, hostInURL: true}
	text := &p.entry.text
	var has [fieldCount]bool
	for field, names := range f.names {
		for i := 0; i < len(names) && text[field] == ""; i++ {
			value, ok := from.get(names[i])
			text[field], has[field] = present(value), has[field] || ok
		}
	}
	if f.amend != nil {
		if err := f.amend(p, from); err != nil {
			return err
		}
	}
	stamp := cmp.Or(text[when], p.outerTime)
	if text[day] != "" && strings.Contains(stamp, ":") {
		stamp = text[day] + " " + stamp
	}
	switch {
	case !has[agent] && !f.sparse:
		return errNoAgent
	case !has[target] && !has[requestLine] && !has[path]:
		return errNoTarget
	case !p.clock.read(stamp, ""):
		return errNoTime
	}
	return nil
}

// json reads a line that is an object: a format, or a shipper's envelope.
func (p *parser) json(line string) error {
	if !gjson.Valid(line) {
		line = mendJSON(line)
		if !gjson.Valid(line) {
			return errMalformed
		}
	}
	r := &p.records[p.depth]
	r.load(line)
	var f *format
	for i := 0; p.Layout == nil && f == nil && i < len(jsonFormats); i++ {
		if hasAny(r, jsonFormats[i].signs...) {
			f = jsonFormats[i]
		}
	}
	if f == nil || f.parsed {
		err := p.envelope(r)
		if err == errMalformed && f == nil && isJSONMessage(r) {
			return errAside
		}
		if f == nil || err == nil || err == errMessage {
			return err
		}
	}
	return p.fields(f, r)
}

// isJSONMessage reports whether a record is what Caddy, Traefik or Vercel say of themselves.
func isJSONMessage(r *record) bool {
	return hasAny(r, "level") && hasAny(r, "msg", "message") && hasAny(r, "ts", "time", "deploymentId")
}

// A record has the values of an object that some format or envelope names. Picking them out in one pass with
// gjson is several times faster than encoding/json.
type record struct {
	values map[string]gjson.Result
	name   []byte
}

type key struct {
	name               string
	isValue, hasValues bool
}

// keys has every name that is wanted, and the objects that lead to them.
var keys = func() map[string]key {
	names := slices.Concat(amendKeys, envelopes, envelopeKeys, of("level msg deploymentId"))
	for _, f := range jsonFormats {
		names = slices.Concat(names, f.signs, slices.Concat(f.names[:]...))
	}
	all := map[string]key{}
	for _, name := range names {
		all[name] = key{name, true, all[name].hasValues}
		for at, c := range name {
			if outer := name[:at]; c == '.' {
				all[outer] = key{outer, all[outer].isValue, true}
			}
		}
	}
	return all
}()

func (r *record) load(object string) {
	clear(r.values)
	if r.values == nil {
		r.values = map[string]gjson.Result{}
	}
	r.walk(gjson.Parse(object), 0)
}

// walk reads an object whose name, with a dot, is the first bytes of r.name.
func (r *record) walk(object gjson.Result, prefix int) {
	object.ForEach(func(name, value gjson.Result) bool {
		r.name = append(r.name[:prefix], name.Str...)
		k := keys[string(r.name)]
		if k.isValue {
			r.values[k.name] = value
		}
		if k.hasValues && value.IsObject() {
			r.name = append(r.name, '.')
			r.walk(value, len(r.name))
		}
		return true
	})
}

// get takes an array for the values of a header that was sent several times.
func (r *record) get(name string) (string, bool) {
	switch value, ok := r.values[name]; {
	case !ok || value.Type == gjson.String || value.Type == gjson.Null:
		return value.Str, ok
	case value.IsObject():
		return "", false
	case !value.IsArray():
		return value.Raw, true
	case !strings.HasSuffix(name, "X-Forwarded-For"):
		return value.Get("0").Str, true
	default:
		var all []string
		for _, item := range value.Array() {
			all = append(all, item.Str)
		}
		return strings.Join(all, ", "), true
	}
}
