package assign

import (
	"cmp"
	"slices"
)

// claims is who held each partition of a layout before a rebalance.
type claims struct {
	owner    owners          // the claimant of the latest generation; nobody if there are two
	older    owners          // the latest claimant that has missed a generation; nil if no member has
	disputed map[int][]int32 // every claimant of the partitions that have several
	outside  bool            // whether a member holds part of a topic that nobody subscribes to
}

func (l *layout) generation(m int32) int { return max(l.members[m].Generation, 0) }

// claims settles what the members say they own.
func (l *layout) claims() claims {
	c := claims{owner: l.unowned(), disputed: map[int][]int32{}}
	latest := 0
	for m := range l.members {
		latest = max(latest, l.generation(int32(m)))
	}
	for m, member := range l.members {
		for name, numbers := range member.Owned {
			t, subscribed := l.byName[name]
			if !subscribed {
				c.outside = c.outside || len(numbers) > 0
				continue
			}
			for _, number := range numbers {
				c.add(l, l.topics[t].first+number, int32(m), latest)
			}
		}
	}
	for p, claimants := range c.disputed {
		slices.SortStableFunc(claimants, func(a, b int32) int { return cmp.Compare(l.generation(b), l.generation(a)) })
		if c.owner[p] = claimants[0]; l.generation(claimants[0]) == l.generation(claimants[1]) {
			c.owner[p] = nobody
		}
	}
	return c
}

// add records a claim, leaving the last claimant as the owner for now.
func (c *claims) add(l *layout, p int, m int32, latest int) {
	if rival := c.owner[p]; rival != nobody && rival != m {
		if c.disputed[p] == nil {
			c.disputed[p] = []int32{rival}
		}
		c.disputed[p] = append(c.disputed[p], m)
	}
	c.owner[p] = m
	if l.generation(m) == latest {
		return
	}
	if c.older == nil {
		c.older = l.unowned()
	}
	if c.older[p] == nobody || l.generation(m) > l.generation(c.older[p]) {
		c.older[p] = m
	}
}

// loses reports whether giving p to a member takes it from another, stale claims aside.
func (c claims) loses(p int, to int32) bool {
	if c.owner[p] == nobody {
		return c.disputed[p] != nil
	}
	return c.owner[p] != to
}

// kept returns what members hold of the topics they still subscribe to, and whether any held more.
func (l *layout) kept(held owners) (kept owners, dropped bool) {
	kept = slices.Clone(held)
	if l.sameSubs {
		return kept, false
	}
	subscribedTo := slices.Repeat([]int{-1}, len(l.members))
	for t, topic := range l.topics {
		for _, m := range topic.subscribers {
			subscribedTo[m] = t
		}
		for p := topic.first; p < topic.end; p++ {
			if m := kept[p]; m != nobody && subscribedTo[m] != t {
				kept[p], dropped = nobody, true
			}
		}
	}
	return kept, dropped
}
