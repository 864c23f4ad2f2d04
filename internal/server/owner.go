package server

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/tool/enforce"
	"github.com/robots/robots/internal/tool/intent"
	"github.com/robots/robots/internal/tool/lint"
	"github.com/robots/robots/internal/tool/rewrite"
	"github.com/robots/robots/internal/tool/show"
	"github.com/robots/robots/internal/verdict"
	"github.com/robots/robots/internal/verdict/crawlers"
)

// The routes in this file are for site owners. Most do what the command of the
// same name does.

func listAgents(w http.ResponseWriter, _ *http.Request) error {
	var facts []any
	for _, e := range catalogue.InUse().All() {
		facts = append(facts, e.Facts)
	}
	return reply(w, object{"results": rowsOf(slices.Values(facts))})
}

type showRequest struct {
	who
	given
	listed
}

func showFile(ctx context.Context, in showRequest) (any, error) {
	src, err := in.source()
	if err != nil {
		return nil, err
	}
	chosen, err := in.selection()
	if err != nil {
		return nil, err
	}
	site := verdict.SiteOf(src)
	members, err := chosen.Or(crawlers.All).Resolve(site.File())
	if err != nil {
		return nil, err
	}
	if site.Unseen() != nil {
		return withSight(site, object{"results": []any{}, "summary": site.Outcomes(), "warnings": []string{}}), nil
	}
	pages, err := in.pages()
	if err != nil {
		return nil, err
	}
	shown, err := show.Run(ctx, show.Request{Site: site, Pages: pages})
	if err != nil {
		return nil, err
	}
	return object{
		"results": rowsOf(site.Summaries(members)), "summary": shown.Overview.Sentences(),
		"warnings": list(src.Warnings()),
	}, nil
}

type lintRequest struct {
	showRequest
	All     bool     `json:"all"`
	Disable []string `json:"disable"`
}

func (in lintRequest) read() (lint.Request, error) {
	chosen, err := in.selection()
	if err != nil {
		return lint.Request{}, err
	}
	src, err := in.source()
	if err != nil {
		return lint.Request{}, err
	}
	pages, err := in.pages()
	if err != nil {
		return lint.Request{}, err
	}
	options := lint.Options{Crawlers: chosen, Hints: in.All, Disable: in.Disable, Pages: pages}
	return lint.Request{Source: src, Options: options}, src.Unreachable()
}

func lintText(ctx context.Context, in lintRequest) (any, error) {
	request, err := in.read()
	if err != nil {
		return nil, err
	}
	result, err := lint.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	all := result.Report()
	summary := all.Conclusion().Summary
	return object{"findings": list(all.WorstFirst()), "incomplete": result.Incomplete, "summary": summary}, nil
}

type fixRequest struct {
	lintRequest
	Unsafe bool   `json:"unsafe"`
	Check  string `json:"check"`
	Line   int    `json:"line"`
}

func fix(ctx context.Context, in fixRequest) (any, error) {
	request, err := in.read()
	if err != nil {
		return nil, err
	}
	request.Fix, request.Check, request.Line = lint.Safe, in.Check, in.Line
	if in.Unsafe {
		request.Fix = lint.Unsafe
	}
	result, err := lint.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	return object{"robots": in.encode(result.Source.Doc.Text), "fixes": result.Fixes}, nil
}

func format(ctx context.Context, in struct {
	coding
	Robots   *string `json:"robots"`
	Minimize bool    `json:"minimize"`
}) (any, error) {
	src, err := in.file("robots", in.Robots)
	if err != nil {
		return nil, err
	}
	result, err := rewrite.Run(ctx, rewrite.Request{Source: src, Minimize: in.Minimize})
	return object{"robots": in.encode(result.Text), "incomplete": result.Incomplete}, err
}

type generateRequest struct {
	intent.Recipe
	coding
	Intent  string  `json:"intent"`
	Into    *string `json:"into"`
	Dialect string  `json:"dialect"`
}

func generate(ctx context.Context, in generateRequest) (any, error) {
	chosen, err := who{Dialect: in.Dialect}.selection()
	request := intent.Request{Recipe: in.Recipe, Dialects: chosen.Dialects}
	if err == nil && in.Intent != "" {
		request.Intent, err = intent.Read(ctx, strings.NewReader(in.Intent))
	}
	if err != nil {
		return nil, err
	}
	if _, err := in.isBase64(); err != nil {
		return nil, err
	}
	if in.Into != nil {
		request.Into, err = in.file("into", in.Into)
		if err != nil {
			return nil, err
		}
	}
	made, err := intent.Generate(ctx, request)
	made.Text = in.encode(made.Text)
	return made, err
}

type enforceRequest struct {
	who
	given
	For    string   `json:"for"`
	Except []string `json:"except"`
}

func enforceFile(ctx context.Context, in enforceRequest) (any, error) {
	chosen, whoErr := in.selection()
	_, exceptErr := who{Agents: in.Except}.selection()
	src, err := in.source()
	if err := cmp.Or(whoErr, exceptErr, err); err != nil {
		return nil, err
	}
	return enforce.Run(ctx, enforce.Request{Source: src, Server: in.For, Crawlers: chosen, Except: in.Except})
}
