package lag

import "slices"

// A course is one partition's lag through every phase.
type course struct {
	schedule schedule
	rate     float64
	demands  []demand  // by phase
	services []service // by phase; those of its consumer
}

// courses follows the partitions of one consumer.
func courses(s schedule, loads []load, m member) []course {
	if len(m.owns) == 0 {
		return nil
	}
	all, services := make([]course, len(m.owns)), make([]service, len(s))
	demands, order := make([]demand, len(m.owns)*len(s)), make([]*demand, len(m.owns))
	for i, index := range m.owns {
		all[i] = course{s, loads[index].rate, demands[i*len(s):][:len(s)], services}
		all[i].demands[0].backlog = loads[index].backlog
	}
	for n, p := range s {
		for i, c := range all {
			if n > 0 {
				c.demands[n].backlog = c.lagIn(n-1, p.start)
			}
			c.demands[n].rate = c.rate * p.produce
			order[i] = &c.demands[n]
		}
		services[n] = serve(order, m.capacity*p.consume)
	}
	return all
}

func (c course) outcome(r Retention) outcome {
	o := outcome{rate: c.rate, backlog: c.demands[0].backlog, age: c.age(c.lag(0), 0), growth: c.growth(), drain: c.drain(), loss: c.loss(r)}
	o.peakLag, o.peakAge = c.peak()
	if !c.dated() {
		o.age, o.peakAge = never, never
	}
	return o
}

func (c course) lagIn(phase int, t float64) float64 {
	d := c.demands[phase]
	if t -= c.schedule[phase].start; d.empty != never && surplus(t, d.empty) >= 0 {
		return 0
	}
	return max(0, d.at(t)-c.services[phase].at(t))
}

// lag returns the unread records at t.
func (c course) lag(t float64) float64 { return c.lagIn(c.schedule.index(t), t) }

// dated reports whether the records have a known age. A backlog is taken to have come in at the usual rate,
// which tells nothing when that is zero.
func (c course) dated() bool { return c.rate > 0 || c.demands[0].backlog == 0 }

// age returns how long the oldest unread record has waited at t, given the lag then. It is zero if the course
// is not dated.
func (c course) age(lag, t float64) float64 {
	if lag == 0 || c.rate == 0 {
		return 0
	}
	return max(0, t-c.schedule.writtenAt(c.schedule.written(t)-lag/c.rate))
}

// drain returns the time from which the lag stays zero.
func (c course) drain() float64 {
	for n, d := range slices.Backward(c.demands) {
		if p := c.schedule[n]; d.empty > 0 {
			return min(p.start+d.empty, p.end)
		}
	}
	return 0
}

// growth is the speed at which the lag rises in the long run.
func (c course) growth() float64 {
	last := len(c.schedule) - 1
	if c.demands[last].empty != never {
		return 0
	}
	knots := c.services[last]
	return max(0, -surplus(knots[len(knots)-1].speed, c.rate))
}

// peak returns the most lag and the greatest age. Both are piecewise linear, and can turn downwards only
// when a phase starts, when the reading speed passes the speed at which some phase was written, or when the
// consumer reaches the first record of a phase.
func (c course) peak() (lag, age float64) {
	if c.growth() > 0 {
		return never, never
	}
	s := c.schedule
	for n, p := range s {
		for _, source := range s {
			unread := c.demands[n].backlog - c.rate*(s.written(p.start)-s.written(source.start))
			for _, t := range [...]float64{0, c.services[n].matches(c.rate * source.produce), c.services[n].reads(unread)} {
				if t += p.start; t < p.end {
					now := c.lag(t)
					lag, age = max(lag, now), max(age, c.age(now, t))
				}
			}
		}
	}
	return lag, age
}

// loss returns when retention first deletes an unread record.
func (c course) loss(r Retention) float64 {
	first := never
	if r.Records > 0 {
		for n, p := range c.schedule {
			first = min(first, c.exceeds(n, p.start, p.end, r.Records, 0))
		}
	}
	if r.Seconds > 0 {
		first = min(first, c.expiry(r.Seconds))
	}
	return first
}

// expiry returns when the lag first exceeds what was written in the last keep seconds. That amount is linear
// in time while both ends of the window stay in their phases.
func (c course) expiry(keep float64) float64 {
	if c.rate == 0 {
		if c.drain() > keep {
			return keep // at the latest: the backlog is no younger than time zero
		}
		return never
	}
	s := c.schedule
	for n, p := range s {
		for tail := -1; tail <= n; tail++ {
			from, to, factor := p.start, min(p.end, keep), 1.0
			if tail >= 0 {
				from, to, factor = max(p.start, s[tail].start+keep), min(p.end, s[tail].end+keep), s[tail].produce
			}
			if from >= to {
				continue
			}
			kept := c.rate * (s.written(from) - s.written(from-keep))
			if t := c.exceeds(n, from, to, kept, c.rate*(p.produce-factor)); t != never {
				return t
			}
		}
	}
	return never
}

// exceeds returns the first time between from and to, in one phase, at which the lag is above a limit that
// starts at the given value and has the given slope.
func (c course) exceeds(phase int, from, to, limit, slope float64) float64 {
	start, d := c.schedule[phase].start, c.demands[phase]
	excess := demand{backlog: d.backlog - limit + slope*(from-start), rate: d.rate - slope}
	return start + c.services[phase].outrun(excess, from-start, to-start)
}
