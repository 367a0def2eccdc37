package producer

import "slices"

// An agenda finds the link that must act soonest. Only the links that have something to do hold a slot in it,
// so it stays small when most of a million links are idle.
//
// With container/heap, half of BenchmarkRun/100-producers went on mispredicted comparisons.
type agenda struct {
	// times is a binary tree in which node n is the lesser of nodes 2n and 2n+1. Its second half holds the slots.
	times []int64
	links []*link // by slot
	free  []int32
}

// noSlot marks a link that has nothing to do.
const noSlot = -1

func newAgenda() agenda {
	return agenda{times: []int64{never, never}, links: []*link{nil}, free: []int32{0}}
}

func (a *agenda) soonest() int64 { return a.times[1] }

// first returns a link whose time is the soonest.
func (a *agenda) first() *link {
	t, node := a.times, 1
	for node < len(a.links) {
		node = 2*node - int((t[1]-t[2*node])>>63) // to the right if the left is later
	}
	return a.links[node-len(a.links)]
}

// set says when a link must next act, which may be never.
func (a *agenda) set(l *link, at int64) {
	if l.slot == noSlot {
		if at == never {
			return
		}
		a.admit(l)
	}
	t, node := a.times, len(a.links)+int(l.slot)
	if t[node] == at {
		return
	}
	if at == never {
		a.free, l.slot = append(a.free, l.slot), noSlot
	}
	for t[node] = at; node > 1; t[node] = at {
		at, node = min(at, t[node^1]), node/2
	}
}

func (a *agenda) admit(l *link) {
	if len(a.free) == 0 {
		a.double()
	}
	last := len(a.free) - 1
	l.slot, a.free = a.free[last], a.free[:last]
	a.links[l.slot] = l
}

func (a *agenda) double() {
	slots := len(a.links)
	t := slices.Repeat([]int64{never}, 4*slots)
	copy(t[2*slots:], a.times[slots:])
	for node := 2*slots - 1; node > 0; node-- {
		t[node] = min(t[2*node], t[2*node+1])
	}
	a.times, a.links = t, append(a.links, make([]*link, slots)...)
	for slot := 2*slots - 1; slot >= slots; slot-- {
		a.free = append(a.free, int32(slot))
	}
}
