// Package convert turns the root package's types into the engine's, and back. The public packages
// use it, so that the root need export no conversions of its own.
package convert

import "github.com/robots/robots/internal/engine/dialect"

// publicAgent has the fields of robots.Agent, which cannot be named here, since the root imports this package.
type publicAgent[Dialect ~uint8, Purpose ~string] = struct {
	Name        string
	Fallbacks   []string
	NamedOnly   bool
	Dialect     Dialect
	UsageTokens map[Purpose]string
}

// Agent converts a robots.Agent.
func Agent[Dialect ~uint8, Purpose ~string](a publicAgent[Dialect, Purpose]) dialect.Agent {
	agent := dialect.Agent{
		Name:      a.Name,
		Fallbacks: a.Fallbacks,
		NamedOnly: a.NamedOnly,
		Dialect:   dialect.Dialect(a.Dialect),
	}
	if own := dialect.HeaderFallbacks(a.Name); own != nil {
		agent.Fallbacks = append(own, a.Fallbacks...)
	}
	if a.UsageTokens != nil {
		agent.UsageTokens = map[dialect.Purpose]string{}
		for purpose, name := range a.UsageTokens {
			agent.UsageTokens[dialect.Purpose(purpose)] = name
		}
	}
	return agent
}

// A Holder is embedded in robots.Policy. It has no exported field or method, so it shows users nothing.
type Holder struct{ policy dialect.Lazy }

func (h *Holder) held() *dialect.Lazy { return &h.policy }

// Policy returns the engine's policy inside a *robots.Policy.
func Policy(public interface{ held() *dialect.Lazy }) *dialect.Policy { return public.held().Policy() }

// Held is Policy for the root, which can reach the Holder. Unlike Policy, it leaves its callers small enough to inline.
func Held(h *Holder) *dialect.Lazy { return &h.policy }
