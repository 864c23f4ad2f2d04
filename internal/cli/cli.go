// Package cli is the robots command: flags in, results out, a file for each
// subcommand.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/robots/robots/internal/engine/catalogue"
	"github.com/robots/robots/internal/output/build"
	"github.com/robots/robots/internal/output/field"
	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/output/report"
	"github.com/robots/robots/internal/verdict/source"
)

// An exitStatus is 0 when all is well.
type exitStatus int

const (
	answerNo exitStatus = 1 // blocked, different, findings
	noAnswer exitStatus = 2 // usage, I/O, unreachable, undecided
)

// An app is one run of the command.
type app struct {
	stdin     io.Reader
	stdinUsed bool
	out, log  *render.Printer
	status    exitStatus
	// stdout and stderr are nil unless the shell has sent them to files.
	stdout, stderr os.FileInfo
}

// Run runs the command and returns its exit status.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, out: render.NewPrinter(stdout), log: render.NewPrinter(stderr)}
	root := a.root()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	addBuiltIns(root)
	started := false
	ownCrawlers := root.PersistentFlags().String("catalogue", "",
		"add or override crawlers with those of this JSON `file` (default: $ROBOTS_CATALOGUE)")
	restore := func() {}
	defer func() { restore() }()
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		started = true
		if err := a.refuseOverlap(cmd, args); err != nil {
			return err
		}
		name := cmp.Or(*ownCrawlers, os.Getenv("ROBOTS_CATALOGUE"))
		if name == "" {
			return nil
		}
		extended, err := a.readCatalogue(name)
		if err == nil {
			restore = catalogue.Use(extended)
		}
		return err
	}
	cmd, err := execute(root)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if flushErr := a.out.Flush(); err == nil {
		err = flushErr
	}
	if err != nil {
		// An error is printed on one line, and cobra's suggestions run over several.
		if message, names, found := strings.Cut(err.Error(), "\n\nDid you mean this?\n"); found && !started {
			err = fmt.Errorf("%s (did you mean %s?)", message, strings.Join(strings.Fields(names), " or "))
		}
		a.fail(err)
		if !started {
			a.log.Printf("Run '%s --help' for usage.\n", cmd.CommandPath())
		}
	}
	a.log.Flush()
	return int(a.status)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "robots",
		Short: "Know what a robots.txt does to each crawler",
		Long: `Know what a robots.txt does to each crawler.

Exit status: 0 all is well; 1 the answer is no; 2 no answer could be given.`,
		Example:       `  robots check --robots robots.txt --agent Googlebot /cart`,
		Version:       build.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"What a file means:", []*cobra.Command{a.check(), a.reportsUnseen(a.show()), a.agents()}},
		{"Changing it safely:", []*cobra.Command{
			a.lint(), a.fmt(), a.reportsUnseen(a.diff()), a.reportsUnseen(a.test()), a.generate(),
		}},
		{"The rest of the site:", []*cobra.Command{
			windsDown(a.audit()), windsDown(a.sitemap()), a.page(), windsDown(a.logs()), a.enforce(),
		}},
		{"Over time:", []*cobra.Command{windsDown(a.watch()), a.history(), windsDown(a.importArchive())}},
		{"For data sets:", []*cobra.Command{windsDown(a.filter())}},
		{"For crawlers, and the web page:", []*cobra.Command{windsDown(a.proxy()), windsDown(a.serve())}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			takeOnce(cmd, "archive", "purpose")
			root.AddCommand(cmd)
		}
	}
	return root
}

// windsDown makes Ctrl-C cancel the command's context, for one that has
// something to finish. A second Ctrl-C ends it at once, as the first does others.
func windsDown(cmd *cobra.Command) *cobra.Command {
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		context.AfterFunc(ctx, stop)
		cmd.SetContext(ctx)
		return run(cmd, args)
	}
	return cmd
}

// inputsOrStdin returns the names of a command's inputs, for a tool that opens them itself.
func (a *app) inputsOrStdin(names []string) ([]string, error) {
	if len(names) == 0 {
		names = []string{source.Stdin}
	}
	for _, name := range names {
		if err := a.claim(name); err != nil {
			return nil, err
		}
	}
	return names, nil
}

// exit raises the exit status to at least s.
func (a *app) exit(s exitStatus) { a.status = max(a.status, s) }

// fail reports something that went unanswered, and lets the command go on.
func (a *app) fail(err error) {
	a.say(report.Bad("error:"), field.Spell(err, flagOf))
	a.exit(noAnswer)
}

func (a *app) warn(message string) { a.say(report.Notable("warning:"), message) }

func (a *app) say(level report.Styled, message string) {
	a.out.Flush() // so that the two streams interleave as they happened
	a.log.ClearProgress()
	a.log.Printf("%v %s\n", level, message)
	a.log.Flush()
}
