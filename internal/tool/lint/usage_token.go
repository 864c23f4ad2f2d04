package lint

import (
	"slices"

	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/syntax"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict/crawlers"
)

var tokenMisspelt = &Check{
	Name: "token-misspelt", Severity: report.Warning,
	Summary: "A name is a slip away from the token that refuses AI training.",
	Doc: "The token is `" + dialect.TrainingToken +
		"`: two underscores, then one, then a hyphen. It matches only whole, " +
		"so under any other spelling the group says nothing. Markdown editors often eat the leading underscores.",
	Bad:  "User-agent: _usage_ai_training\nDisallow: /\n",
	Good: "User-agent: " + dialect.TrainingToken + "\nDisallow: /\n",
	run:  eachValue(findMisspeltToken),
}

func findMisspeltToken(l textLine) *issue {
	if l.Field != syntax.UserAgent || dialect.IsTrainingToken(l.value) {
		return nil
	}
	written, token := crawlers.Skeleton(dialect.Product(l.value)), crawlers.Skeleton(dialect.TrainingToken)
	if !crawlers.WithinEdits(written, token, 2) &&
		!slices.Contains([]string{"aitraining", "usageaitrain", "usagetraining", "usagetrainai"}, written) {
		return nil
	}
	const message = "AI training is not refused by this line: the token that crawlers look for is exactly "
	return l.fixTo(message+dialect.TrainingToken, dialect.TrainingToken)
}

var tokenStacked = &Check{
	Name: "token-stacked", Severity: report.Warning,
	Summary: "The token for AI training shares its rules with the * group.",
	Doc: "Names that stand together share their rules. A `Disallow: /` that is meant to refuse training then " +
		"blocks every crawler, search engines included, and an `Allow` permits training. Give the token a group of " +
		"its own.",
	Bad:  "User-agent: *\nUser-agent: " + dialect.TrainingToken + "\nDisallow: /private/\n",
	Good: "User-agent: *\nDisallow: /private/\n\nUser-agent: " + dialect.TrainingToken + "\nDisallow: /\n",
	run: func(p *pass) {
		general := map[dialect.Range]bool{}
		for group := range p.file.Choose(crawlers.Unnamed).Groups() {
			general[group] = true
		}
		for _, agentLine := range p.file.Choose(crawlers.Token).AgentLines {
			if general[agentLine.Group] {
				p.report(issue{
					line: int(agentLine.Line),
					message: "training is refused only where every crawler is blocked, " +
						"since this token shares the rules of the * group",
					remedy: "end the * group with a rule of its own, and give the token its own group below it",
				})
			}
		}
	},
}
