package assign

import "slices"

// claims is who held each partition of a layout before a rebalance.
type claims struct {
	owner     owners // the claimant of the latest generation; nobody if there are two
	older     owners // the latest claimant from an earlier generation; nil if no partition has two claimants
	contested []bool // whether the latest generation has two claimants; nil when older is
}

// claims settles what the members say they own.
func (l *layout) claims() claims {
	c := claims{owner: l.unowned()}
	generation := func(m int32) int { return max(l.members[m].Generation, 0) }
	for i, member := range l.members {
		m := int32(i)
		for name, numbers := range member.Owned {
			t, subscribed := l.byName[name]
			if !subscribed {
				continue
			}
			for _, number := range numbers {
				if p := l.topics[t].first + number; c.owner[p] == nobody {
					c.owner[p] = m
				} else if c.owner[p] != m {
					if c.older == nil {
						c.older, c.contested = l.unowned(), make([]bool, l.total)
					}
					c.dispute(p, m, generation)
				}
			}
		}
	}
	for p, contested := range c.contested {
		if contested {
			c.owner[p] = nobody
		}
	}
	return c
}

func (c claims) dispute(p int, m int32, generation func(int32) int) {
	switch rival := c.owner[p]; {
	case generation(m) > generation(rival):
		c.owner[p], c.older[p], c.contested[p] = m, rival, false
	case generation(m) == generation(rival):
		c.contested[p] = true
	case c.older[p] == nobody || generation(m) > generation(c.older[p]):
		c.older[p] = m
	}
}

func (c claims) isContested(p int) bool { return c.contested != nil && c.contested[p] }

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
