package assign

import (
	"cmp"
	"slices"
)

// uniformEqual follows the broker's UniformAssignor for members with the same subscription:
//
//  1. A pool starts with the unowned partitions.
//  2. Each member gets a quota of base, or base+1 if it owns that many or if the spare slots would otherwise
//     go unused. What it owns beyond the quota joins the pool.
//  3. Each member fills its quota with a consecutive run from the pool.
//
// Kafka visits members, topics and owned partitions in hash order; we use sorted order.
func (l *layout) uniformEqual(held owners) owners {
	base, spare := l.total/len(l.members), l.total%len(l.members)
	room := l.counts(held)
	for m, owned := range room {
		room[m] = base
		if spare > 0 && (owned > base || len(room)-m <= spare) {
			room[m]++
			spare--
		}
	}
	pool, surplus := make([]int32, 0, l.total), make([][]int32, len(room))
	for p, m := range held {
		switch {
		case m == nobody:
			pool = append(pool, int32(p))
		case room[m] > 0:
			room[m]--
		default:
			surplus[m] = append(surplus[m], int32(p))
		}
	}
	pool = append(pool, slices.Concat(surplus...)...)
	target := slices.Clone(held)
	for m, wanted := range room {
		for _, p := range pool[:wanted] {
			target[p] = int32(m)
		}
		pool = pool[wanted:]
	}
	return target
}

// uniformPasses is where the broker stops evening out, balanced or not.
const uniformPasses = 16

// uniformUnequal follows the broker's UniformAssignor for members whose subscriptions differ:
//
//  1. Members keep what they still subscribe to.
//  2. Each other partition goes to its least loaded subscriber, topics with most partitions a subscriber first.
//  3. Passes over the topics move partitions from the most loaded holder to the least loaded subscriber.
func (l *layout) uniformUnequal(held owners) owners {
	kept, _ := l.kept(held)
	u := leveller{balance: l.newBalance(kept), top: make([]int32, len(l.members)), below: make([]int32, l.total)}
	topics := slices.Clone(l.topics)
	slices.SortStableFunc(topics, func(a, b topic) int {
		as, bs := int64(len(a.subscribers)), int64(len(b.subscribers))
		return cmp.Or(cmp.Compare(int64(b.size())*as, int64(a.size())*bs), cmp.Compare(as, bs))
	})
	for i := range topics {
		if t := &topics[i]; slices.Contains(kept[t.first:t.end], nobody) {
			u.rank(t)
			u.fill(t)
		}
	}
	for pass, changed := 0, true; pass < uniformPasses && changed; pass++ {
		changed = false
		for i := range topics {
			changed = u.level(&topics[i]) || changed
		}
	}
	return u.owner
}

// A leveller is steps 2 and 3 of uniformUnequal.
type leveller struct {
	*balance
	keys     []int64
	heaviest tournament // over the topic's holders, last rank first, by negated count
	top      []int32    // each member's highest partition of the topic, or nobody
	below    []int32    // for each partition, its holder's next highest
}

// rank enters a topic with its subscribers ordered by load, then id.
func (u *leveller) rank(t *topic) {
	u.keys = u.keys[:0]
	for _, m := range t.subscribers {
		u.keys = append(u.keys, int64(u.count[m])<<32|int64(m))
	}
	slices.Sort(u.keys)
	ranked := u.ranked[:0]
	for _, key := range u.keys {
		ranked = append(ranked, int32(key))
	}
	u.enter(ranked)
}

func (u *leveller) level(t *topic) (changed bool) {
	fewest, most := out, 0
	for _, m := range t.subscribers {
		u.top[m], fewest = nobody, min(fewest, u.count[m])
	}
	for p := t.first; p < t.end; p++ {
		m := u.owner[p]
		u.below[p], u.top[m], most = u.top[m], int32(p), max(most, u.count[m])
	}
	if most < fewest+2 {
		return false
	}
	u.rank(t)
	holder := func(place int) int32 { return u.ranked[len(u.ranked)-1-place] }
	score := func(place int) int {
		if m := holder(place); u.top[m] != nobody {
			return -u.count[m]
		}
		return out
	}
	// A member that receives here never gets far enough ahead to give, so its entry can stay as it is.
	for u.heaviest.reset(len(u.ranked), score); ; {
		place, negated := u.heaviest.winner()
		to := u.leastLoaded()
		if -negated < u.count[to]+2 {
			return true
		}
		p := u.top[holder(place)]
		u.top[holder(place)] = u.below[p]
		u.give(int(p), to)
		u.heaviest.set(place, score(place))
	}
}
