package crawlers

import (
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/engine/prove"
)

// A Compiler gives proofs the policies of a file, compiled once for all who read it alike.
// It is not safe for concurrent use.
type Compiler struct {
	file *File
	kept map[string]*dialect.Policy
	size int
}

// NewCompiler returns a Compiler of f.
func NewCompiler(f *File) *Compiler { return &Compiler{file: f, kept: map[string]*dialect.Policy{}} }

// Policy is File.Policy, paid for from b.
func (c *Compiler) Policy(m Crawler, b *prove.Budget) *dialect.Policy {
	key := c.file.Key(m)
	if policy := c.kept[key]; policy != nil {
		return policy
	}
	policy := c.file.PaidPolicy(m, b)
	// A file can be built to give thousands of crawlers a large policy each.
	const mostKept = 32 << 20
	c.size += policy.Size()
	if c.size > mostKept {
		clear(c.kept)
		c.size = policy.Size()
	}
	c.kept[key] = policy
	return policy
}

// PaidPolicy is Policy, paid for from b.
func (f *File) PaidPolicy(m Crawler, b *prove.Budget) *dialect.Policy {
	const costSkipLine = 2
	policy := f.Policy(m)
	b.SpendOnPolicy(policy)
	b.Spend(costSkipLine * f.LinesRead(m))
	return policy
}

// LinesRead counts the lines of the groups that m obeys.
func (f *File) LinesRead(m Crawler) int {
	lines := 0
	for group := range f.Choose(m).Groups() {
		lines += int(group.Last-group.First) + 1
	}
	return lines
}
