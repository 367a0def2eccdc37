package producer

import "math/bits"

// weights is the table for KIP-794's adaptive draw. A candidate weighs the longest candidate queue,
// plus one, less its own queue, and owns that many of the numbers below the total, in partition order.
//
// Kafka makes the table afresh before each request. Here only the queues that changed are read again,
// or a run would take time in proportion to its records times its partitions.
type weights struct {
	atMs int64 // the millisecond for which the table holds
	// tree is a binary tree in which node n joins nodes 2n and 2n+1. Its second half holds the partitions.
	// It is nil until a draw needs it, and again after any change to the cluster or the settings.
	tree    []candidates
	changed []int // partitions
}

// candidates sums up a range of partitions, leaving out those that cannot be drawn.
type candidates struct{ count, queued, longest int32 }

func (w *weights) weight(node int) int64 {
	return int64(w.tree[node].count)*int64(w.tree[1].longest+1) - int64(w.tree[node].queued)
}

// total is 0 when the draw is uniform.
func (w *weights) total() int64 {
	if w.tree == nil {
		return 0
	}
	return w.weight(1)
}

// pick returns the partition that owns a number.
func (w *weights) pick(n int64) int {
	node, leaves := 1, len(w.tree)/2
	for span := leaves; node < leaves; span /= 2 {
		if w.tree[node] == (candidates{count: int32(span)}) { // all alike, as most of a large topic is
			return node*span - leaves + int(n/int64(w.tree[1].longest+1))
		}
		// Which way a pick goes cannot be predicted, so a mask replaces the branch.
		left := w.weight(2 * node)
		right := (left - 1 - n) >> 63
		n, node = n-left&right, 2*node-int(right)
	}
	return node - leaves
}

func (w *weights) set(partition int, c candidates) {
	for node := len(w.tree)/2 + partition; node > 0 && w.tree[node] != c; node /= 2 {
		sibling := w.tree[node^1]
		w.tree[node], c = c, candidates{c.count + sibling.count, c.queued + sibling.queued, max(c.longest, sibling.longest)}
	}
}

// touch notes that a partition's weight may have changed.
func (p *producer) touch(partition int) {
	if q, w := &p.queues[partition], &p.weights; w.tree != nil && !q.touched {
		q.touched, w.changed = true, append(w.changed, partition)
	}
}

func (p *producer) forgetWeights() {
	for _, partition := range p.weights.changed {
		p.queues[partition].touched = false
	}
	p.weights = weights{atMs: -1}
}

// weigh brings the table up to date. Kafka's sender makes it just before draining the queues,
// so it is made here from their lengths at the start of the millisecond, and only when a draw needs it.
func (p *producer) weigh() *weights {
	w, nowMs := &p.weights, p.sim.now/1000
	if w.atMs == nowMs {
		return w
	}
	if w.atMs = nowMs; !p.Adaptive || p.written < len(p.queues) {
		return w
	}
	if w.tree == nil {
		w.tree = make([]candidates, 2<<bits.Len(uint(len(p.queues)-1)))
		for partition := range p.queues {
			p.touch(partition)
		}
	}
	if p.AvailabilityTimeoutMs > 0 {
		p.touchStalls()
	}
	kept := w.changed[:0]
	for _, partition := range w.changed {
		w.set(partition, p.candidate(partition))
		if heir := p.neighbour(partition, 1); heir >= 0 {
			w.set(heir, p.candidate(heir))
		}
		// What changed in this millisecond counts from the next.
		if q := &p.queues[partition]; q.changedAt == nowMs {
			kept = append(kept, partition)
		} else {
			q.touched = false
		}
	}
	w.changed = kept
	return w
}

// touchStalls touches the partitions of each broker that has timed out or come back.
func (p *producer) touchStalls() {
	for i := range p.links {
		if l := &p.links[i]; l.wasStalled != l.stalled() {
			l.wasStalled = !l.wasStalled
			for _, partition := range l.waiting {
				p.touch(partition)
			}
		}
	}
}

// candidate returns a partition's entry. Kafka reuses a timed-out partition's slot without clearing it,
// so an empty queue next in line is weighed with that partition's length.
func (p *producer) candidate(partition int) candidates {
	queued, l := p.queues[partition].lengthAt(p.sim.now), p.link(partition)
	if l.leaderless() || queued > 0 && l.stalled() {
		return candidates{}
	}
	if before := p.neighbour(partition, -1); queued == 0 && before >= 0 && p.link(before).stalled() {
		queued = p.queues[before].lengthAt(p.sim.now)
	}
	return candidates{1, queued, queued}
}

// neighbour returns the nearest partition with a leader in one direction. It returns -1 if there is none,
// or if no partition can time out, since neighbours then have no bearing on each other.
func (p *producer) neighbour(partition, step int) int {
	for n := partition + step; p.AvailabilityTimeoutMs > 0 && n >= 0 && n < len(p.queues); n += step {
		if !p.link(n).leaderless() {
			return n
		}
	}
	return -1
}
