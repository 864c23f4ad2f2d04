package diff

import (
	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/verdict/crawlers"
	"github.com/robots/robots/internal/verdict/harm"
)

// noteLosers names the newly blocked crawlers whose loss does more, or less, than an owner would think.
func (c *comparison) noteLosers() {
	var advertisers []string
	for _, group := range c.cohorts {
		if !group.loses() {
			continue
		}
		for _, label := range group.names.labels {
			e := catalogue.InUse().Lookup(label)
			switch {
			case e == nil || e.IgnoresRobotsTxt:
			case c.new.Choose(c.after(crawlers.Of(e))).Name == dialect.Everyone:
				// That a rule for everyone binds this crawler too is no news.
			case e.Class == catalogue.Ads:
				advertisers = append(advertisers, label)
			case e.BanMeans != "":
				c.Notes = append(c.Notes, e.BanNote())
			}
		}
	}
	if advertisers != nil {
		c.Notes = append(c.Notes, harm.AdLoss(harm.Who(advertisers, mostNamed)))
	}
}

// loses reports whether some URL is newly blocked for the cohort.
func (c *cohort) loses() bool {
	for _, t := range c.turns {
		if !t.effect.Allowed {
			return true
		}
	}
	return false
}
