package diff

import (
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict/harm"
)

// A Concern is a reason to look at an edit again. More is graver.
type Concern int

const (
	NoConcern    Concern = iota
	Opened               // something is newly allowed
	RoutineBlock         // upkeep paths, single pages, or nothing that is listed
	BanLifted            // most of the site is newly allowed
	OthersLose           // crawlers other than the leading search engines
	SearchLoses
)

// Advice is the gravest concern, and the lines that raise it.
type Advice struct {
	Concern Concern
	// Severity is "" if no block is worth a look.
	Severity report.Severity
	// Lines are in the new file, and OldLines are those that it lacks.
	Lines, OldLines []int
	// Where says where the file is edited, if that is known.
	Where string
}

func (c *comparison) advise() {
	a := &c.Advice
	for _, edit := range c.Edits {
		for _, e := range edit.Effects {
			a.Severity = harm.Graver(a.Severity, c.severity(e))
			concern := c.concern(e)
			if concern > a.Concern {
				a.Concern, a.Lines, a.OldLines = concern, nil, nil
			}
			if concern == a.Concern && edit.Line > 0 {
				a.Lines = append(a.Lines, edit.new...)
			} else if concern == a.Concern {
				a.OldLines = append(a.OldLines, edit.old...)
			}
		}
	}
	// Edits that each take a few pages can take many together.
	for _, h := range c.Highlights {
		if h.Listed.URLs > 0 {
			a.Severity = harm.Graver(a.Severity, c.severity(h))
		}
	}
	a.Lines, a.OldLines = sorted(a.Lines), sorted(a.OldLines)
	a.Where = c.writer.Where(0)
	if a.Lines != nil {
		a.Where = c.writer.Where(a.Lines[0])
	}
}

func (r Result) concern(e *Effect) Concern {
	switch {
	case e.Allowed && e.Extent >= harm.Most:
		return BanLifted
	case e.Allowed:
		return Opened
	case r.severity(e) == "":
		return RoutineBlock
	case e.names.audience == harm.Leading:
		return SearchLoses
	}
	return OthersLose
}

// severity is "" for a gain, and for a block that is no cause for alarm.
func (r Result) severity(e *Effect) report.Severity {
	if e.Allowed {
		return ""
	}
	severity := e.Extent.Severity()
	if r.List != nil {
		severity = harm.Graver(severity, harm.Count{Part: e.Listed, Whole: r.List.All}.Severity())
	} else if e.content {
		severity = harm.Graver(severity, report.Warning)
	}
	if severity != "" && e.names.audience < harm.Leading {
		return report.Warning
	}
	return severity
}
