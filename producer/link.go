package producer

import "slices"

// A link is one producer's connection to one broker. It carries one request at a time.
type link struct {
	producer *producer
	broker   int
	slot     int32 // in the agenda

	waiting []int // partitions with unsent batches, the longest unserved first
	oldest  int64 // when the oldest unsent batch was opened
	full    bool  // whether any of those partitions holds a full batch, or two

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

// note takes account of a queue that is not empty.
func (l *link) note(q *queue) {
	l.oldest = min(l.oldest, q.head.openedAt)
	l.full = l.full || q.length > 1 || q.head.full
}

// review forgets the queues that have emptied, and notes the others afresh.
func (l *link) review() {
	l.oldest, l.full = never, false
	kept := l.waiting[:0]
	for _, partition := range l.waiting {
		if q := &l.producer.queues[partition]; q.length > 0 {
			kept = append(kept, partition)
			l.note(q)
		}
	}
	l.waiting = kept
}

// readyAt is when the link may send its next request. Unless the broker takes no time at all,
// requests leave as a millisecond begins, so the records of one millisecond travel together.
func (l *link) readyAt() int64 {
	if len(l.waiting) == 0 || l.busy() || l.leaderless() {
		return never
	}
	p := l.producer
	soonest := p.sim.now
	if p.sim.cluster.Latencies[l.broker] > 0 {
		soonest = max((soonest+999)/1000*1000, l.oldest+1000)
	}
	if l.full || p.blocked() {
		return soonest
	}
	return max(soonest, l.oldest+p.LingerMs*1000)
}

func (l *link) expiresAt() int64 { return l.oldest + l.producer.DeliveryTimeoutMs*1000 }

func (l *link) schedule() {
	wake := min(l.freeAt, l.readyAt(), l.expiresAt())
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

// stopLingering is scheduleAll for a producer that has just blocked, which a busy link cannot help.
func (p *producer) stopLingering() {
	for i := range p.links {
		if l := &p.links[i]; !l.busy() {
			l.schedule()
		}
	}
}

// relink hands each queue to its leader's link, after the cluster has changed.
func (p *producer) relink() {
	var waiting []int
	for i := range p.links {
		waiting = append(waiting, p.links[i].waiting...)
		p.links[i].waiting = nil
	}
	for _, partition := range waiting {
		l := p.link(partition)
		l.waiting = append(l.waiting, partition)
	}
	for i := range p.links {
		p.links[i].review()
	}
	for _, partition := range p.sim.cluster.Leaderless {
		p.watch(partition)
	}
	p.weights.atMs = -1
	p.scheduleAll()
}

// act does whatever is due.
func (l *link) act() {
	p, now := l.producer, l.producer.sim.now
	if l.freeAt <= now {
		l.acknowledge()
	}
	if l.expiresAt() <= now {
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
	for _, partition := range l.waiting {
		q := &p.queues[partition]
		if size += q.head.bytes; size > p.MaxRequestSize && len(l.flight) > 0 {
			// The partitions that missed this request go first in the next.
			l.waiting = slices.Concat(l.waiting[len(l.flight):], l.waiting[:len(l.flight)])
			break
		}
		b := q.pop(s.now)
		l.flight = append(l.flight, b)
		if s.Trace != nil {
			event := b.event(Sent)
			event.Request = l.request
			p.emit(event)
		}
	}
	l.review()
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

func (l *link) expire() {
	p, s := l.producer, l.producer.sim
	for _, partition := range l.waiting {
		for q := &p.queues[partition]; q.head != nil && q.head.openedAt+p.DeliveryTimeoutMs*1000 <= s.now; {
			b := q.pop(s.now)
			s.expired += int64(len(b.calledAt))
			p.emit(b.event(Expired))
			p.release(b)
		}
	}
	l.review()
}
