package diff

import (
	"strings"

	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/words"
)

// conditions say when an edit should be undone.
var conditions = map[Concern]string{
	Opened:       "Nothing needs doing, unless crawlers should stay out of that: then ",
	RoutineBlock: "These look like routine paths, or pages that no one lists; if one should be found in search, ",
	BanLifted:    "If the ban should have stayed, ",
	OthersLose:   "If that block is not meant, ",
	SearchLoses:  "That can cost visits from search: unless it is meant, ",
}

// Action says what to do about the edit, in a sentence that follows Consequence.
func (r Result) Action() string {
	switch a := r.Advice; {
	case len(r.Undecided) > 0 && a.Concern < SearchLoses:
		return "Compare fewer crawlers at a time, with --agent, to complete the proof."
	case r.losesSitemaps() && a.Concern < BanLifted:
		return "Without the Sitemap line, new pages may be found later: put it back, unless the sitemap is gone."
	case a.Concern != NoConcern:
		return conditions[a.Concern] + a.undo()
	case r.Use != nil:
		return "If that is not meant, put the old lines back."
	case r.Notes != nil:
		return "Nothing needs doing, unless a note tells of something that is not meant."
	}
	return "Nothing needs doing."
}

func (a Advice) undo() string {
	var steps []string
	if a.Lines != nil {
		steps = append(steps, "undo the edit of "+words.Lines(a.Lines))
	}
	if a.OldLines != nil {
		steps = append(steps, "put back old "+words.Lines(a.OldLines))
	}
	if steps == nil {
		steps = []string{"put the old file back"}
	}
	if a.Where == "" {
		return strings.Join(steps, ", and ") + "."
	}
	return strings.Join(steps, ", and ") + "; " + a.Where + "."
}

// losesSitemaps reports whether a Sitemap line is gone, and none has come in its place.
func (r Result) losesSitemaps() bool {
	var gone, come bool
	for _, s := range r.Settings {
		if strings.EqualFold(s.Field, syntax.Sitemap.Key()) {
			gone, come = gone || s.New.Value == "", come || s.New.Value != ""
		}
	}
	return gone && !come
}

// next is the step that would tell the reader more, if there is one.
func (r Result) next() string {
	if r.List != nil || r.Advice.Concern != SearchLoses && r.Advice.Concern != RoutineBlock {
		return ""
	}
	return "To count the real pages that this blocks, add --urls with the sitemap."
}
