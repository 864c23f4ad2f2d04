package logs

import "slices"

// Offenders names the crawlers that broke a part of the file that binds them.
func (r *Result) Offenders() []string { return r.names(func(c Crawler) bool { return c.Broke }) }

// Breached reports whether anyone broke the file under a crawler's name, other than a known impostor.
func (r *Result) Breached() bool { return slices.ContainsFunc(r.Crawlers, Crawler.inBreach) }

// KeptOut names the search crawlers that the server kept out.
func (r *Result) KeptOut() []string {
	return r.names(func(c Crawler) bool { return len(c.Harms) > 0 && c.Harms[0].Grave })
}

func (c Crawler) inBreach() bool { return c.Broke || c.Claimed }

// isDoubted reports whether the name is likelier to have been forged than the crawler to have broken the file.
func (c Crawler) isDoubted() bool { return c.Claimed && !c.Broke }

func (r *Result) isUncertain() bool {
	return r.NothingJudged || r.Doubts.Unserved.any() || r.names(Crawler.isDoubted) != nil || r.Total.Unsure > 0
}

// isClear reports whether nothing stands in the way of saying that the file was obeyed.
func (r *Result) isClear() bool {
	return r.KeptOut() == nil && !r.Doubts.Unconfirmed.any() && !r.Breached()
}

func (r *Result) names(test func(Crawler) bool) (names []string) {
	for _, c := range r.Crawlers {
		if test(c) {
			names = append(names, c.Agent)
		}
	}
	return names
}

// harmed returns those who suffered one kind of harm, and whether it goes on for any.
func (r *Result) harmed(kind HarmKind, onlyGrave bool) (victims Answered, goesOn bool) {
	for _, c := range r.Crawlers {
		for _, h := range c.Harms {
			if h.Kind != kind || onlyGrave && !h.Grave {
				continue
			}
			goesOn = goesOn || h.Course != ended
			for status, n := range h.Statuses {
				victims.add(c.Agent, status, n)
			}
		}
	}
	return victims, goesOn
}

// A Step is what the owner should do first: mend a HarmKind, or one of these.
type Step string

const (
	noStep         Step = ""
	enforceFile    Step = "enforce"
	checkAddresses Step = "check-addresses"
	serveFile      Step = "serve-file"
	limitOffenders Step = "limit"
	weighTraining  Step = "weigh-training"
	readNotes      Step = "read-notes"
	relax          Step = "nothing"
)

func (r *Result) firstStep() Step {
	for _, kind := range harmKinds {
		if victims, _ := r.harmed(kind, true); victims.any() {
			return Step(kind)
		}
	}
	goesOn := func(c Crawler) bool {
		return c.Broke && c.Served+c.TooFast > 0 && !slices.Contains(r.NowRefused, c.Agent)
	}
	switch {
	case r.NothingJudged:
		return noStep
	case len(r.toRefuse()) > 0:
		return enforceFile
	case r.names(Crawler.isDoubted) != nil || r.Doubts.Unconfirmed.any():
		return checkAddresses
	case r.Doubts.Unserved.any():
		return serveFile
	case r.names(goesOn) != nil:
		return limitOffenders
	case len(r.Training.Allowed) > 0:
		return weighTraining
	case r.isUncertain() || len(r.Training.Served) > 0:
		return readNotes
	}
	return relax
}

// toRefuse names those whom enforce would stop, and the server does not refuse already.
func (r *Result) toRefuse() []string {
	isRefused := func(name string) bool { return slices.Contains(r.NowRefused, name) }
	return slices.DeleteFunc(slices.Clone(r.Remedy.Stopped), isRefused)
}
