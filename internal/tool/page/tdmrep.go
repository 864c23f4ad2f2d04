package page

import (
	"context"
	"fmt"
	"time"

	"github.com/robots/robots/internal/crawl/fetch"
	"github.com/robots/robots/internal/crawl/gate"
	"github.com/robots/robots/internal/crawl/guard"
	"github.com/robots/robots/internal/crawl/store"
	"github.com/robots/robots/internal/engine/dialect"
	"github.com/robots/robots/internal/read/tdmrep"
)

// readReservation asks the page's site for TDMRep's file, and notes what it says of the
// page. The error says why a file that may be there was not read.
func (v *Visit) readReservation(ctx context.Context, client fetch.Client) error {
	at := v.Last().URL
	address := at.Origin.String() + tdmrep.Path
	resp := client.Get(guard.NamedBy(ctx, at.Origin), address, fetch.Validators{})
	record := gate.Update(store.Record{}, resp, time.Now())
	file, err := tdmrep.Parse(resp.Body)
	switch problem := gate.ReservationProblem(&record, err); {
	case problem != "":
		v.hiddenReservation = tdmrep.Path + ": " + problem
		return fmt.Errorf("cannot tell whether the site reserves text and data mining, since %s was not read: %s",
			address, problem)
	case resp.Unseen() != nil:
		return fmt.Errorf("%s is taken to reserve nothing, since it answered with %s", address, resp.Problem())
	case err != nil:
		return fmt.Errorf("%s reserves nothing, since %w", address, err)
	}
	v.reservation = file.Usage(at.Target)
	if v.reservation.Stance == dialect.Unstated && v.reservation.Source != "" {
		return fmt.Errorf("%s reserves nothing: write the number 1, without quotes", v.reservation.Source)
	}
	return nil
}
