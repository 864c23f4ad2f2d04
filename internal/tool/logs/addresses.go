package logs

import (
	"cmp"
	"net/netip"
	"slices"
)

// An Address is where some of a crawler's requests came from. It sent at least
// Requests and at most AtMost, which differ only if the crawler has very many addresses.
type Address struct {
	Address  netip.Addr `json:"address"`
	Requests int        `json:"requests"`
	AtMost   int        `json:"at_most"`
}

// Addresses has the busiest first.
type Addresses []Address

// A topAddresses finds the busiest addresses in fixed memory. When that is full it forgets the
// quieter half, so an address with more than 2/capacity of the requests is never lost.
type topAddresses struct {
	capacity int
	counts   map[netip.Addr]bounds
	// forgotten is the most that an address which is not in counts can have sent.
	forgotten int
}

type bounds struct{ least, most int }

// Large operators crawl from hundreds of addresses. Other bots get fewer, as a log can have a thousand.
const addressesOfCatalogued, addressesOfOthers = 1024, 128

func (c *topAddresses) add(address netip.Addr) {
	b, counted := c.counts[address]
	if !counted {
		if len(c.counts) == c.capacity {
			c.forget()
		}
		b.most = c.forgotten
	}
	c.counts[address] = bounds{b.least + 1, b.most + 1}
}

func (c *topAddresses) forget() {
	sizes := make([]int, 0, len(c.counts))
	for _, b := range c.counts {
		sizes = append(sizes, b.most)
	}
	slices.Sort(sizes)
	c.forgotten = sizes[len(sizes)/2]
	for address, b := range c.counts {
		if b.most <= c.forgotten {
			delete(c.counts, address)
		}
	}
}

func (c *topAddresses) busiest() Addresses {
	const most = 10
	list := Addresses{}
	for address, b := range c.counts {
		list = append(list, Address{address, b.least, b.most})
	}
	slices.SortFunc(list, func(a, b Address) int { return cmp.Or(b.Requests-a.Requests, a.Address.Compare(b.Address)) })
	return slices.Clone(list[:min(len(list), most)])
}
