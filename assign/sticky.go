package assign

import (
	"cmp"
	"slices"
)

// stickyEqual follows AbstractStickyAssignor for members with the same subscription. Everyone ends with
// base or base+1 partitions:
//
//  1. Members keep what they own up to base, or base+1 while spare slots last.
//  2. The other partitions are dealt around the members below base.
//  3. What is left goes one each to members at base, in the order they got there.
//
// Kafka visits members in hash order in step 1; we use id order. The answer is exact when that cannot matter.
func (l *layout) stickyEqual(held owners) (target owners, exact bool) {
	base, spare := l.total/len(l.members), l.total%len(l.members)
	count := l.counts(held)
	var below, atBase []int32
	exact = true
	for m, owned := range count {
		switch {
		case owned > base && spare > 0:
			count[m] = base + 1
			spare--
		case owned >= base:
			count[m], atBase = base, append(atBase, int32(m))
			exact = exact && (owned == base || l.total%len(l.members) == 0)
		default:
			below = append(below, int32(m))
		}
	}
	target = l.keepLowest(held, slices.Clone(count))

	var again []int32
	for p := range target {
		if target[p] != nobody {
			continue
		}
		if len(below) == 0 {
			below, again = again, nil
		}
		if len(below) == 0 {
			target[p], atBase = atBase[0], atBase[1:]
			continue
		}
		m := below[0]
		target[p], below = m, below[1:]
		if count[m]++; count[m] == base {
			atBase = append(atBase, m)
		} else {
			again = append(again, m)
		}
	}
	return target, exact
}

// keepLowest leaves each member its quota of what it holds, by partition number and then topic.
// It uses the quotas up.
func (l *layout) keepLowest(held owners, quota []int) owners {
	kept := l.unowned()
	topics := slices.Clone(l.topics)
	for number := 0; len(topics) > 0; number++ {
		shorter := false
		for i := range topics {
			p := topics[i].first + number
			if m := held[p]; m != nobody && quota[m] > 0 {
				kept[p] = m
				quota[m]--
			}
			shorter = shorter || p+1 == topics[i].end
		}
		if shorter {
			topics = slices.DeleteFunc(topics, func(t topic) bool { return t.size() == number+1 })
		}
	}
	return kept
}

// stickyUnequal follows AbstractStickyAssignor for members whose subscriptions differ:
//
//  1. Members keep what they still subscribe to.
//  2. Each other partition goes to its least loaded subscriber, topics with few subscribers first.
//  3. Sweeps move partitions to a subscriber that holds at least two fewer, until none can move: first
//     only those placed in step 2, unless a member has dropped a topic, and then all.
func (l *layout) stickyUnequal(before claims) (target owners, exact bool) {
	kept, dropped := l.kept(before.owner)
	s := sweeper{balance: l.newBalance(slices.Clone(kept)), topics: slices.Clone(l.topics), exact: true}
	if before.older != nil {
		s.older, _ = l.kept(before.older)
	}
	slices.SortStableFunc(s.topics, func(a, b topic) int { return cmp.Compare(len(a.subscribers), len(b.subscribers)) })
	for i := range s.topics {
		s.enter(s.topics[i].subscribers)
		s.fill(&s.topics[i])
	}
	s.origin, s.moved = slices.Clone(s.owner), map[route][]int{}
	if !dropped {
		s.settle(func(p int) bool { return kept[p] == nobody })
	}
	s.settle(func(int) bool { return true })
	return s.owner, s.exact
}

// A sweeper is step 3 of stickyUnequal.
type sweeper struct {
	*balance
	topics []topic
	older  owners          // see claims
	origin owners          // the owners before any sweep
	moved  map[route][]int // the partitions that are away from their origin
	exact  bool
}

// A route leads from one member to another within the topic whose first partition it names.
type route struct{ topic, from, to int32 }

func (s *sweeper) settle(movable func(p int) bool) {
	for changed := true; changed; {
		changed = false
		for i := range s.topics {
			changed = s.sweep(&s.topics[i], movable) || changed
		}
	}
}

func (s *sweeper) sweep(t *topic, movable func(p int) bool) (changed bool) {
	s.enter(t.subscribers)
	for p := t.first; p < t.end; p++ {
		to, holds := s.leastLoaded(), s.count[s.owner[p]]
		if holds < s.count[to]+2 || !movable(p) {
			continue
		}
		if s.older != nil && s.older[p] != nobody && holds >= s.count[s.older[p]]+2 {
			to = s.older[p]
		}
		s.move(t, p, to)
		changed = true
	}
	return changed
}

// move gives p to a member, unless a partition of the topic has gone the opposite way: that one is
// handed back instead.
func (s *sweeper) move(t *topic, p int, to int32) {
	if back := s.moved[route{int32(t.first), to, s.origin[p]}]; len(back) > 0 {
		p = slices.Min(back)
		s.exact = s.exact && len(back) == 1 // Kafka takes the first of a hash set
	}
	if old := (route{int32(t.first), s.origin[p], s.owner[p]}); old.from != old.to {
		s.moved[old] = slices.DeleteFunc(s.moved[old], func(q int) bool { return q == p })
	}
	if taken := (route{int32(t.first), s.origin[p], to}); taken.from != taken.to {
		s.moved[taken] = append(s.moved[taken], p)
	}
	s.give(p, to)
}
