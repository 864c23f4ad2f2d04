package urllist

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

var (
	errNoNumber = errors.New("is not a number")
	errNegative = errors.New("is negative")
	errTooLarge = errors.New("is too large")
	errBound    = errors.New("is only an upper bound")
)

const (
	unit = `(?:%|[A-Z]{0,2}\p{Sc}|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|BRL|SEK|NOK|DKK|PLN|CZK|kr\.?|zł|Kč|Ft|Rs\.?|円|元)?`
	gap  = `\p{Zs}*`
)

var (
	// spelling captures what stands before a number, its digits, its exponent and its multiplier.
	spelling = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([<>~≤≥]?` + gap + `[-−+(]?` + unit + gap + `[-−]?)` +
			`([.,]?\d(?:[\d.,'’\p{Zs}]*\d)?)([eE][-+]?\d{1,3})?` + gap + `(?:([kKMB]|Tsd|Mio|Mrd)\.?)?\+?` +
			gap + unit + `\)?$`)
	})
	// grouped matches whole numbers in threes, or as in India.
	grouped     = regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(\D\d{3})+|[1-9]\d?(\D\d\d)+\D\d{3})$`)
	notDigit    = regexp.MustCompile(`\D`)
	multipliers = map[string]float64{"": 1, "k": 1e3, "K": 1e3, "Tsd": 1e3, "M": 1e6, "Mio": 1e6, "B": 1e9, "Mrd": 1e9}
)

// parseNumber reads a cell as a spreadsheet shows it, given its decimal mark. An empty cell or a dash is 0.
func parseNumber(cell, mark string) (float64, error) {
	const largest, longest = 1e15, 64
	if strings.Trim(cell, "-–—−") == "" {
		return 0, nil
	}
	if len(cell) > longest || !strings.ContainsAny(cell, "0123456789") {
		return 0, errNoNumber
	}
	if whole, err := strconv.ParseUint(cell, 10, 32); err == nil { // most are, and this is much quicker
		return float64(whole), nil
	}
	m := spelling().FindStringSubmatch(cell)
	if m == nil || strings.Contains(cell, "(") != strings.Contains(cell, ")") {
		return 0, errNoNumber
	}
	prefix, digits, exponent, multiplier := m[1], m[2], m[3], m[4]
	whole, fraction, _ := strings.Cut(digits, mark)
	value, err := strconv.ParseFloat(notDigit.ReplaceAllString(whole, "")+"."+fraction+exponent, 64)
	value *= multipliers[multiplier]
	switch {
	case !grouped.MatchString(whole) || errors.Is(err, strconv.ErrSyntax):
		return 0, errNoNumber
	case exponent != "" && notDigit.MatchString(whole): // 1.200E+03 has no thousands
		return 0, errNoNumber
	case value > 0 && strings.ContainsAny(prefix, "-−("):
		return 0, errNegative
	case value > largest:
		return 0, errTooLarge
	case strings.ContainsAny(prefix, "<≤"):
		return 0, errBound
	}
	return value, nil
}

// markOf returns the decimal mark of a number that can be read with only one, such as 0,5. Otherwise it returns "".
func markOf(cell string) string {
	if !strings.ContainsAny(cell, ".,") {
		return ""
	}
	_, withPoint := parseNumber(cell, ".")
	_, withComma := parseNumber(cell, ",")
	switch {
	case withPoint == nil && withComma == errNoNumber:
		return "."
	case withComma == nil && withPoint == errNoNumber:
		return ","
	}
	return ""
}

func isNumber(cell string) bool {
	_, withPoint := parseNumber(cell, ".")
	_, withComma := parseNumber(cell, ",")
	return cell != "" && (withPoint != errNoNumber || withComma != errNoNumber)
}
