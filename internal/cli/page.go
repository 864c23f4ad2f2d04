package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/output/render"
	"github.com/robots/robots/internal/tool/page"
)

func (a *app) page() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "page URL|FILE",
		Short: "Say whether crawlers may fetch, index and follow a page, and why",
		Example: `  robots page --agent Googlebot https://shop.example/sale
  robots page --agent search --own-site https://shop.example/cart
  robots page --header 'X-Robots-Tag: noarchive' --robots robots.txt --url /sale sale.html`,
		Args: cobra.ExactArgs(1),
	}
	request := page.Request{Open: a.open}
	net := a.networkFlags(cmd)
	net.ownSiteFlag(cmd)
	robots := cmd.Flags().String("robots", "",
		"judge by this robots.txt `source`: a file, - or a URL (default: the site's own)")
	cmd.Flags().StringVar(&request.URL, "url", "", "for a file: the `URL` or path at which it is served")
	cmd.Flags().StringArrayVar(&request.Header, "header", nil,
		"for a file: a response `header`, as in 'X-Robots-Tag: noindex' (repeats)")
	purpose := purposeFlag(cmd)
	who := newAgentFlags(cmd, "a crawler that nothing names")
	format := formatFlag(cmd, render.CSV)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if request.Crawlers, err = who.selection().Resolve(); err != nil {
			return err
		}
		if *robots != "" {
			if request.Robots, err = net.load(cmd.Context(), *robots); err != nil {
				return err
			}
		}
		client, err := net.client()
		if err != nil {
			return err
		}
		request.Client = fetch.Client{Transport: client.Transport, UserAgent: net.userAgent, Timeout: net.timeout}
		request.Name, request.Purpose, request.Sites = args[0], *purpose, net.web()
		result, err := page.Run(cmd.Context(), request)
		if err != nil {
			return err
		}
		return a.printPage(result, *format)
	}
	return cmd
}

func (a *app) printPage(result page.Result, format render.Format) (err error) {
	if result.Unknown {
		a.exit(noAnswer)
	} else if result.Refused {
		a.exit(answerNo)
	}
	switch {
	case format == render.Text:
		result.Print(a.out)
	case result.Purpose == "":
		err = render.WriteAll(a.out, format, result.WithoutUsage())
	default:
		err = render.WriteAll(a.out, format, result.Answers)
	}
	for _, warning := range result.Warnings {
		a.warn(warning)
	}
	return errors.Join(result.Failure, err)
}
