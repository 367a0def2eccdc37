package assign

import (
	"math"
	"slices"
)

// A tournament finds the lowest of a list of scores, the earliest on ties, as the scores change.
// Node i holds the winner of nodes 2i and 2i+1, with the score in its high bits and the place in its low.
type tournament []int64

// out is the score of an entry that must not win.
const out = math.MaxInt32

func (t *tournament) reset(entries int, score func(place int) int) {
	*t = slices.Grow((*t)[:0], 2*entries)[:2*entries]
	nodes := *t
	for place := range entries {
		nodes[entries+place] = int64(score(place))<<32 | int64(place)
	}
	for i := entries - 1; i > 0; i-- {
		nodes[i] = min(nodes[2*i], nodes[2*i+1])
	}
}

func (t tournament) set(place, score int) {
	i := len(t)/2 + place
	for t[i] = int64(score)<<32 | int64(place); i > 1; i /= 2 {
		t[i/2] = min(t[i], t[i^1])
	}
}

func (t tournament) winner() (place, score int) { return int(int32(t[1])), int(t[1] >> 32) }

// A balance is an assignment being evened out, one topic at a time.
type balance struct {
	owner    owners
	count    []int      // partitions held by each member
	ranked   []int32    // the current topic's subscribers, in the order that breaks ties
	placeOf  []int32    // each of those members' index in ranked
	lightest tournament // over ranked
}

func (l *layout) newBalance(kept owners) *balance {
	return &balance{owner: kept, count: l.counts(kept), placeOf: make([]int32, len(l.members))}
}

// enter turns to a topic with these subscribers.
func (b *balance) enter(ranked []int32) {
	b.ranked = ranked
	b.lightest.reset(len(ranked), func(place int) int {
		b.placeOf[ranked[place]] = int32(place)
		return b.count[ranked[place]]
	})
}

// leastLoaded returns the current topic's subscriber with the fewest partitions.
func (b *balance) leastLoaded() int32 {
	place, _ := b.lightest.winner()
	return b.ranked[place]
}

// give hands a partition of the current topic to one of its subscribers.
func (b *balance) give(p int, to int32) {
	if from := b.owner[p]; from != nobody {
		b.count[from]--
		b.lightest.set(int(b.placeOf[from]), b.count[from])
	}
	b.owner[p] = to
	b.count[to]++
	b.lightest.set(int(b.placeOf[to]), b.count[to])
}

// fill gives each unowned partition of the current topic to the least loaded subscriber.
func (b *balance) fill(t *topic) {
	for p := t.first; p < t.end; p++ {
		if b.owner[p] == nobody {
			b.give(p, b.leastLoaded())
		}
	}
}
