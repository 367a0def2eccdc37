package producer

import (
	"slices"
	"sort"
)

// weights is the table for KIP-794's adaptive draw. A candidate weighs the longest candidate queue,
// plus one, less its own queue, and owns that many of the numbers below total, in partition order.
//
// Most partitions of a large topic have nothing waiting and weigh the same, so only the others are listed.
type weights struct {
	atMs   int64 // the millisecond for which the table holds
	total  int64 // 0 when the draw is uniform
	idle   int64 // the weight of a partition that is not listed
	listed []span

	// watched holds every partition that may need listing.
	watched []int
}

// A span gives a partition the numbers from start up to end.
type span struct {
	partition  int
	queued     int64 // or excluded
	start, end int64
}

const excluded = -1

// pick returns the partition that owns a number.
func (w *weights) pick(n int64) int {
	s := w.listed[sort.Search(len(w.listed)-1, func(i int) bool { return w.listed[i].end > n })]
	if n >= s.start {
		return s.partition
	}
	return s.partition - 1 - int((s.start-1-n)/w.idle)
}

func (p *producer) watch(partition int) {
	if q := &p.queues[partition]; !q.watched {
		q.watched, p.weights.watched = true, append(p.weights.watched, partition)
	}
}

// weigh brings the table up to date. Kafka's sender makes it just before draining the queues,
// so it is made here from their lengths at the start of the millisecond, and only when a draw needs it.
func (p *producer) weigh() *weights {
	w, nowMs := &p.weights, p.sim.now/1000
	if w.atMs == nowMs {
		return w
	}
	w.atMs, w.total, w.idle, w.listed = nowMs, 0, 1, w.listed[:0]
	if !p.Adaptive || p.written < len(p.queues) {
		return w
	}
	p.listQueues(w)
	for _, s := range w.listed {
		w.idle = max(w.idle, s.queued+1)
	}
	next := 0
	for i := range w.listed {
		s := &w.listed[i]
		s.start = w.total + int64(s.partition-next)*w.idle
		if s.end = s.start; s.queued != excluded {
			s.end += w.idle - s.queued
		}
		w.total, next = s.end, s.partition+1
	}
	return w
}

// listQueues lists the partitions that are excluded or have batches waiting, and then one past the last.
//
// Kafka reuses a timed-out partition's slot without clearing it, so an empty queue next in line
// is weighed with that partition's length.
func (p *producer) listQueues(w *weights) {
	slices.Sort(w.watched)
	var inherited int64
	next, kept := 0, w.watched[:0]
	list := func(partition int, queued int64) {
		if inherited > 0 && next < partition {
			w.listed, inherited = append(w.listed, span{partition: next, queued: inherited}), 0
		}
		w.listed, next = append(w.listed, span{partition: partition, queued: queued}), partition+1
	}
	for _, partition := range w.watched {
		q, l := &p.queues[partition], p.link(partition)
		queued := int64(q.lengthAt(p.sim.now))
		switch {
		case l.leaderless():
			list(partition, excluded)
		case queued > 0 && l.stalled():
			list(partition, excluded)
			inherited = queued
		case queued > 0:
			list(partition, queued)
			inherited = 0
		case q.length == 0:
			q.watched = false
			continue
		}
		kept = append(kept, partition)
	}
	w.watched = kept
	list(len(p.queues), excluded)
}
