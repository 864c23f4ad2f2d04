package page

import (
	"context"
	"fmt"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/guard"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/tdmrep"
)

// readReservation asks the page's site for TDMRep's file, and notes what it says of the
// page. The error says why a file that may be there was not read.
func (v *Visit) readReservation(ctx context.Context, client fetch.Client) error {
	at := v.Last().URL
	address := at.Origin.String() + tdmrep.Path
	unread := func(problem string) error {
		v.hiddenReservation = tdmrep.Path + ": " + problem
		return fmt.Errorf("cannot tell whether the site reserves text and data mining, since %s was not read: %s",
			address, problem)
	}
	resp := client.Get(guard.NamedBy(ctx, at.Origin), address, fetch.Validators{})
	if resp.Failed() || resp.Unseen() != nil {
		return unread(resp.Problem())
	}
	file, err := tdmrep.Parse(resp.Body)
	if err == tdmrep.ErrTooLarge {
		return unread(err.Error())
	} else if err != nil {
		return fmt.Errorf("%s reserves nothing, since %w", address, err)
	}
	v.reservation = file.Usage(at.Target)
	if v.reservation.Stance == dialect.Unstated && v.reservation.Source != "" {
		return fmt.Errorf("%s reserves nothing: write the number 1, without quotes", v.reservation.Source)
	}
	return nil
}
