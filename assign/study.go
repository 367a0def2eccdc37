package assign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
)

// A study is the state behind one Report: the group after any join or leave, and each assignor tried on it.
type study struct {
	Options
	ctx       context.Context
	original  Group
	hasOwners bool // whether the original's members own anything
	changed   Group
	layout    *layout   // of changed
	load      []float64 // by the layout's partition numbers
	totalLoad float64
	trials    map[Assignor]*trial
}

// A trial is one assignor run on a study's group.
type trial struct {
	Rebalance
	claims claims
	start  Group // the original with what its members owned
}

func newStudy(ctx context.Context, g Group, options Options) (*study, error) {
	if err := cmp.Or(options.Assignor.check(), g.Validate()); err != nil {
		return nil, err
	}
	s := &study{Options: options, ctx: ctx, original: g, changed: g, trials: map[Assignor]*trial{}}
	s.hasOwners = slices.ContainsFunc(g.Members, func(m Member) bool { return m.Owned.Count() > 0 })
	if s.joinsOrLeaves() {
		s.Observed, s.changed = false, s.apply(g)
		if err := s.checkChange(); err != nil {
			return nil, err
		}
	}
	s.layout = newLayout(s.changed)
	return s, s.weigh()
}

func (s *study) joinsOrLeaves() bool { return len(s.Join)+len(s.Leave) > 0 }

// changes reports whether the rebalance alters an earlier assignment.
func (s *study) changes() bool { return !s.Observed && (s.hasOwners || s.joinsOrLeaves()) }

// apply returns the group after the joins and leaves.
func (s *study) apply(g Group) Group {
	leaving := s.leaving()
	staying := slices.DeleteFunc(slices.Clone(g.Members), func(m Member) bool { return leaving[m.ID] })
	return Group{Topics: g.Topics, Members: append(staying, s.Join...)}
}

func (s *study) leaving() map[string]bool {
	leaving := make(map[string]bool, len(s.Leave))
	for _, id := range s.Leave {
		leaving[id] = true
	}
	return leaving
}

func (s *study) checkChange() error {
	strangers := s.leaving()
	for _, member := range s.original.Members {
		delete(strangers, member.ID)
	}
	var m mistakes
	for _, id := range slices.Sorted(maps.Keys(strangers)) {
		m.add("%.60q cannot leave: no member has that id", id)
	}
	if err := s.changed.Validate(); err != nil {
		m.add("after the change, %w", err)
	}
	return m.err()
}

// weigh lays the load out by partition.
func (s *study) weigh() error {
	s.load = slices.Repeat([]float64{1}, s.layout.total)
	for _, t := range s.layout.topics {
		if s.Load == nil {
			break
		}
		if err := checkLoad(t.name, s.Load[t.name], t.size()); err != nil {
			return err
		}
		copy(s.load[t.first:], s.Load[t.name])
	}
	for _, load := range s.load {
		s.totalLoad += load
	}
	if s.totalLoad == 0 || math.IsInf(s.totalLoad, 0) {
		return errors.New("the load of the subscribed topics must add up to a number above zero")
	}
	return nil
}

func checkLoad(name string, load []float64, partitions int) error {
	if len(load) != partitions {
		return fmt.Errorf("the load of %.60q needs a number for each of its %d partitions, and has %d", name, partitions, len(load))
	}
	if p := slices.IndexFunc(load, func(x float64) bool { return x < 0 || math.IsNaN(x) }); p >= 0 {
		return fmt.Errorf("the load of partition %d of %.60q must be zero or more, not %v", p, name, load[p])
	}
	return nil
}

// shares returns each member's part of the load.
func (s *study) shares(held owners) []float64 {
	shares := make([]float64, len(s.layout.members))
	for p, m := range held {
		if m != nobody {
			shares[m] += s.load[p]
		}
	}
	for m := range shares {
		shares[m] /= s.totalLoad
	}
	return shares
}

// try runs an assignor, once.
func (s *study) try(assignor Assignor) (*trial, error) {
	if t := s.trials[assignor]; t != nil {
		return t, nil
	}
	if err := s.ctx.Err(); err != nil {
		return nil, err
	}
	start, l, exact := s.original, s.layout, true
	if s.joinsOrLeaves() && !s.hasOwners {
		first, err := Assign(start, assignor)
		if err != nil {
			return nil, err
		}
		start, exact = start.Holding(first.Result), first.Exact
		l = newLayout(s.apply(start))
	}
	before := l.claims()
	r, err := l.rebalance(assignor, before)
	if err != nil {
		return nil, err
	}
	r.Exact = r.Exact && exact
	s.trials[assignor] = &trial{*r, before, start}
	return s.trials[assignor], nil
}

// shown returns the assignment that the report is about.
func (s *study) shown() (*trial, error) {
	if !s.Observed {
		return s.try(s.Assignor)
	}
	held := s.layout.claims()
	r := Rebalance{
		Assignor: s.Assignor, Protocol: s.Assignor.Protocol(), Exact: true,
		layout: s.layout, before: held.owner, after: held.owner, rounds: []owners{held.owner},
	}
	for _, m := range held.owner {
		if m == nobody {
			r.Unowned++
		}
	}
	r.count()
	return &trial{r, held, s.original}, nil
}

func (s *study) change(t *trial) *Change {
	lost, gained := s.layout.unowned(), s.layout.unowned()
	for p, to := range t.after {
		if from := t.before[p]; from != to {
			lost[p], gained[p] = from, to
		}
	}
	c := &Change{Joined: []string{}, Left: []string{}, Lost: s.layout.assignment(lost), Gained: s.layout.assignment(gained)}
	for _, member := range s.Join {
		c.Joined = append(c.Joined, member.ID)
	}
	leaving := s.leaving()
	for _, member := range t.start.Members {
		if !leaving[member.ID] {
			continue
		}
		c.Left, c.Lost[member.ID] = append(c.Left, member.ID), Partitions{}
		for name, numbers := range member.Owned {
			c.Lost[member.ID][name] = slices.Compact(slices.Sorted(slices.Values(numbers)))
		}
	}
	untouched := func(_ string, p Partitions) bool { return p.Count() == 0 }
	maps.DeleteFunc(c.Lost, untouched)
	maps.DeleteFunc(c.Gained, untouched)
	return c
}
