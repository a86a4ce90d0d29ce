package live

import (
	"maps"
	"slices"
	"sync"
)

const (
	maxViewers           = 20_000
	maxViewersPerAddress = 2_000 // a hall full of phones may share one
)

// audience is who is watching what.
type audience struct {
	mu        sync.Mutex
	total     int
	byAddress map[string]int
	byChannel map[channel]map[*viewer]bool
}

func (a *audience) enter(address string) (admitted bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.total >= maxViewers || a.byAddress[address] >= maxViewersPerAddress {
		return false
	}
	if a.byAddress == nil {
		a.byAddress, a.byChannel = map[string]int{}, map[channel]map[*viewer]bool{}
	}
	a.total++
	a.byAddress[address]++
	return true
}

func (a *audience) leave(address string, v *viewer) {
	a.move(v, channel{})
	a.mu.Lock()
	defer a.mu.Unlock()
	a.total--
	if a.byAddress[address]--; a.byAddress[address] == 0 {
		delete(a.byAddress, address)
	}
}

// move has a viewer watch another channel; the zero one is none.
func (a *audience) move(v *viewer, to channel) {
	a.mu.Lock()
	defer a.mu.Unlock()
	from := v.watch(to)
	if delete(a.byChannel[from], v); len(a.byChannel[from]) == 0 {
		delete(a.byChannel, from)
	}
	if to == (channel{}) {
		return
	}
	if a.byChannel[to] == nil {
		a.byChannel[to] = map[*viewer]bool{}
	}
	a.byChannel[to][v] = true
}

func (a *audience) of(watched channel) []*viewer {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Collect(maps.Keys(a.byChannel[watched]))
}

func (a *audience) empty() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.byChannel) == 0
}
