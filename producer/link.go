package producer

import (
	"cmp"
	"slices"
)

// A link is one producer's connection to one broker. It carries one request at a time.
type link struct {
	producer *producer
	broker   int
	slot     int32 // in the agenda

	// waiting lists the partitions with unsent batches, the longest unserved first. One whose batches
	// have expired stays until its turn comes.
	waiting        []int
	oldest, newest *batch // the ends of a chain of all unsent batches
	full           int    // how many of those are full; a queue of two always starts with one

	wasStalled bool // when the weights were last made

	request        int64
	flight         []*batch
	sentAt, freeAt int64 // freeAt is never when no request is in flight
}

func (p *producer) link(partition int) *link { return &p.links[p.sim.leaders[partition]] }

func (l *link) leaderless() bool { return l.broker == len(l.producer.links)-1 }

func (l *link) busy() bool { return l.freeAt != never }

// stalled applies partitioner.availability.timeout.ms.
func (l *link) stalled() bool {
	timeout := l.producer.AvailabilityTimeoutMs
	return timeout > 0 && l.busy() && l.producer.sim.now/1000-l.sentAt/1000 > timeout
}

// hold adds an unsent batch, which must be the link's newest.
func (l *link) hold(b *batch) {
	if b.older, b.newer = l.newest, nil; b.older == nil {
		l.oldest = b
	} else {
		b.older.newer = b
	}
	if l.newest = b; b.full {
		l.full++
	}
	if q := &l.producer.queues[b.partition]; !q.waiting {
		q.waiting, l.waiting = true, append(l.waiting, b.partition)
	}
}

// take removes a queue's oldest batch.
func (l *link) take(q *queue) *batch {
	b := q.pop(l.producer.sim.now)
	l.producer.touch(b.partition)
	if b.older == nil {
		l.oldest = b.newer
	} else {
		b.older.newer = b.newer
	}
	if b.newer == nil {
		l.newest = b.older
	} else {
		b.newer.older = b.older
	}
	if b.full {
		l.full--
	}
	return b
}

// readyAt is when the link may send its next request. Unless the broker takes no time at all,
// requests leave as a millisecond begins, so the records of one millisecond travel together.
func (l *link) readyAt() int64 {
	if l.oldest == nil || l.busy() || l.leaderless() {
		return never
	}
	p := l.producer
	soonest := p.sim.now
	if p.sim.cluster.Latencies[l.broker] > 0 {
		soonest = max((soonest+999)/1000*1000, l.oldest.openedAt+1000)
	}
	if l.full > 0 || p.blocked() {
		return soonest
	}
	return max(soonest, l.oldest.openedAt+p.LingerMs*1000)
}

func (l *link) expiresAt() int64 {
	if l.oldest == nil {
		return never
	}
	return l.oldest.openedAt + l.producer.DeliveryTimeoutMs*1000
}

func (l *link) schedule() {
	ready := l.readyAt()
	if ready != never && l.full == 0 && !l.producer.blocked() {
		l.producer.lingers = true
	}
	wake := min(l.freeAt, ready, l.expiresAt())
	if l.leaderless() { // having nothing to send, this link keeps the producer's own timer
		wake = min(wake, l.producer.deadline())
	}
	l.producer.sim.agenda.set(l, max(wake, l.producer.sim.now))
}

func (p *producer) scheduleAll() {
	for i := range p.links {
		p.links[i].schedule()
	}
}

// stopLingering is for a producer that has just blocked. Under steady back-pressure every link is busy,
// and only the timer needs setting.
func (p *producer) stopLingering() {
	if p.lingers {
		p.lingers = false
		p.scheduleAll()
	}
	p.setTimer()
}

func (p *producer) setTimer() { p.links[len(p.links)-1].schedule() }

// relink hands each queue to its leader's link, after the cluster has changed.
func (p *producer) relink() {
	var unsent []*batch
	for i := range p.links {
		l := &p.links[i]
		for b := l.oldest; b != nil; b = b.newer {
			unsent = append(unsent, b)
		}
		for _, partition := range l.waiting {
			p.queues[partition].waiting = false
		}
		l.waiting, l.oldest, l.newest, l.full = nil, nil, nil, 0
	}
	slices.SortFunc(unsent, func(a, b *batch) int { return cmp.Compare(a.id, b.id) })
	for _, b := range unsent {
		p.link(b.partition).hold(b)
	}
	p.forgetWeights()
	p.scheduleAll()
}

// act does whatever is due.
func (l *link) act() {
	p, now := l.producer, l.producer.sim.now
	if l.freeAt <= now {
		l.acknowledge()
	}
	for l.expiresAt() <= now {
		l.expire()
	}
	if l.readyAt() <= now {
		l.dispatch()
	}
	if p.blocked() {
		p.resume()
	}
	l.schedule()
}

// dispatch sends the oldest batch of each waiting partition, full or not, as far as max.request.size allows.
func (l *link) dispatch() {
	p, s := l.producer, l.producer.sim
	s.requests[l.broker]++
	s.requested++
	l.request, l.sentAt, l.freeAt = s.requested, s.now, s.now+s.cluster.Latencies[l.broker].Microseconds()
	var size int64
	served, kept := 0, l.waiting[:0]
	for _, partition := range l.waiting {
		q := &p.queues[partition]
		if q.head != nil {
			if size += q.head.bytes; size > p.MaxRequestSize && len(l.flight) > 0 {
				break
			}
			l.load(l.take(q))
		}
		if served, q.waiting = served+1, q.head != nil; q.waiting {
			kept = append(kept, partition)
		}
	}
	if served < len(l.waiting) { // the partitions that missed this request go first in the next
		kept = append(l.waiting[served:], kept...)
	}
	l.waiting = kept
}

func (l *link) load(b *batch) {
	l.flight = append(l.flight, b)
	if l.producer.sim.Trace != nil {
		event := b.event(Sent)
		event.Request = l.request
		l.producer.emit(event)
	}
}

func (l *link) acknowledge() {
	p, s := l.producer, l.producer.sim
	for _, b := range l.flight {
		if s.Trace != nil {
			event := b.event(Acked)
			event.Request, event.Offset = l.request, new(s.logs[b.partition].records)
			p.emit(event)
		}
		s.store(b, s.now)
		p.release(b)
	}
	l.flight, l.freeAt = l.flight[:0], never
}

// expire fails the oldest batch.
func (l *link) expire() {
	p := l.producer
	b := l.take(&p.queues[l.oldest.partition])
	p.sim.expired += int64(len(b.calledAt))
	p.emit(b.event(Expired))
	p.release(b)
}
