package assign

import "slices"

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
