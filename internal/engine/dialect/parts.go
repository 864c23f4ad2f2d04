package dialect

// Parts are the rules of one crawler, compiled in parts, and the strongest rule in any part decides.
// Nearly always there is one part. But thousands of crawlers can share a large group and have a
// small one each besides, and compiling the two together for each would take gigabytes.
type Parts []*Policy

// Explain is Policy.Explain for the rules of all the parts.
func (parts Parts) Explain(url string) Decision {
	best := parts[0].Explain(url)
	for _, part := range parts[1:] {
		if d := part.Explain(url); d.Reason == ByRule && d.beats(best) {
			best = d
		}
	}
	return best
}

// Allowed gives only the answer of Explain.
func (parts Parts) Allowed(url string) bool {
	if len(parts) == 1 {
		return parts[0].Allowed(url)
	}
	return parts.Explain(url).Allowed
}

// beats is the order of pattern.Rule. Every part has the dialect's own rule, so the first has spoken for it.
func (d Decision) beats(other Decision) bool {
	if other.Reason != ByRule {
		return other.Reason != Exempt
	}
	return d.Rule.Beats(&other.Rule)
}
