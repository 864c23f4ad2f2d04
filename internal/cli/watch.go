package cli

import (
	"cmp"
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/tool/watch"
)

func (a *app) watch() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch SITES... --archive FILE",
		Short: "Watch many sites, and say when something hides their pages from search",
		Long: `Watch many sites, and say when something hides their pages from search.

SITES is a sites file (.yaml), a plain list, or a site's URL. With a sites file,
each site's robots.txt, sitemaps and a sample of its pages are read. Otherwise only
robots.txt is. Only transitions are printed: first, changed, failing, recovered,
hidden, restored, intent-broken and intent-met.

Exit status: 1 after changed, failing, hidden or intent-broken; 2 while a site is
kept from this client, as by a firewall, or the list has a fault.`,
		Example: `  robots watch sites.yaml --archive sites.db
  robots watch https://shop.example --archive sites.db --intent intent.yaml
  robots watch sites.txt --archive sites.db --every 1h --webhook https://chat.example/hooks/KEY
  robots watch sites.txt --archive sites.db --format html > sites.html`,
		Args: cobra.MinimumNArgs(1),
	}
	var request watch.Request
	flags := cmd.Flags()
	flags.StringVar(&request.Archive, "archive", "", "the archive's `file`, which is made on first use")
	cmd.MarkFlagRequired("archive")
	flags.DurationVar(&request.Every, "every", 0, "keep going, with a pass this often, such as 1h")
	intentFile := flags.String("intent", "", "an intent `file` that every site must meet")
	hook := flags.String("webhook", "", "post each event as JSON to this `URL` (default: $ROBOTS_WEBHOOK)")
	flags.StringVar(&request.Reports, "reports", "", "write an overview and a page for each site into this `folder`")
	flags.StringVar(&request.Column, "column", "", "the `name` of the list's column of sites (default: the likeliest)")
	flags.DurationVar(&request.Retry, "retry", watch.DefaultRetry, "how long to wait before a failure is tried again")
	flags.IntVar(&request.Parallel, "parallel", watch.DefaultParallel, "how many hosts to ask at once")
	agentFlag(cmd, &request.Crawlers.Names, "agent", agentUsage("every crawler"))
	flags.BoolVar(&request.OwnSite, "own-site", false,
		"the sites are yours: read pages that robots.txt keeps from this client, and ask as Googlebot too")
	net := a.networkFlags(cmd)
	format := formatFlag(cmd, render.CSV, render.HTML)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		switch {
		case request.Every < 0 || request.Retry <= 0 || request.Parallel <= 0:
			return errors.New("--every, --retry and --parallel must be above 0")
		case request.Every > 0 && *format == render.HTML:
			return errors.New("--format html makes one page, so it cannot go with --every: use --reports")
		}
		if *intentFile != "" {
			if request.Intent, err = a.readIntent(cmd.Context(), *intentFile); err != nil {
				return err
			}
		}
		if address := cmp.Or(*hook, os.Getenv("ROBOTS_WEBHOOK")); address != "" {
			if request.Webhook, err = watch.NewWebhook(address, net.plainFetcher()); err != nil {
				return err
			}
		}
		request.Names, request.Spell = args, flagOf
		request.Open = func(name string) (io.ReadCloser, error) {
			file, err := a.open(name)
			return file, suggestSite(err, name)
		}
		request.Plain = net.plainFetcher()
		request.Fetch, request.Warn, request.Fail = net.fetcher(), a.warn, a.fail
		request.Overview, request.Report = *format == render.HTML, a.passPrinter(*format)
		request.StartProgress = func() *render.Progress { return a.log.Progress("sites fetched") }
		result, err := watch.Run(cmd.Context(), request)
		if result.Stopped {
			a.status = 0
		} else if result.Alarmed {
			a.exit(answerNo)
		}
		return err
	}
	return cmd
}

// eventColumns are the fields of an event that CSV has.
type eventColumns struct {
	Origin  string     `json:"origin"`
	Time    time.Time  `json:"time"`
	Kind    watch.Kind `json:"event"`
	Summary string     `json:"summary"`
	Urgent  bool       `json:"urgent"`
	Cause   string     `json:"cause"`
	Count   int        `json:"count"`
}

func (a *app) passPrinter(format render.Format) func(watch.Report) error {
	rows := sync.OnceValue(func() *render.Rows { return render.NewRows[eventColumns](a.out, format) })
	return func(r watch.Report) error {
		switch format {
		case render.HTML:
			a.out.Page(r.Page())
		case render.Text:
			for _, e := range r.Events {
				e.Print(a.out)
			}
		default:
			out := rows() // CSV has its header even if nothing has happened
			for _, e := range r.Events {
				out.Write(e)
			}
		}
		return a.out.Flush()
	}
}
