package assign

import "slices"

// A Rebalance is what an assignor does to a group.
type Rebalance struct {
	Assignor Assignor   `json:"assignor"`
	Protocol Protocol   `json:"protocol"`
	Result   Assignment `json:"result"`
	// Rounds is what members hold after each round; the last is Result. Only CooperativeSticky takes several.
	Rounds []Assignment `json:"rounds"`
	// Counts is the number of partitions each member ends with, ascending.
	Counts []int `json:"counts"`
	// Idle counts the members that end with no partition.
	Idle int `json:"idle"`
	// Moved counts the partitions that pass from one member to another.
	Moved int `json:"moved"`
	// Unowned counts the partitions that no member held: new ones, and those of a member that left.
	Unowned int `json:"unowned"`
	// Stopped counts the partitions that nobody reads during the rebalance: all of them under the Eager
	// protocol, and otherwise Moved + Unowned.
	Stopped int `json:"stopped"`
	// Exact is false when Kafka's answer depends on the order of a hash table, so that a real group with
	// these very ids may get other owners.
	Exact bool `json:"exact"`

	layout        *layout
	before, after owners
}

// Assign rebalances the group.
func Assign(g Group, assignor Assignor) (*Rebalance, error) {
	if err := assignor.check(); err != nil {
		return nil, err
	}
	if err := g.Validate(); err != nil {
		return nil, err
	}
	l := newLayout(g)
	r, rounds := l.rebalance(assignor, l.claims())
	for _, held := range rounds {
		r.Result = l.assignment(held)
		r.Rounds = append(r.Rounds, r.Result)
	}
	return r, nil
}

// Revoked returns what each member gives up: all that it held under the Eager protocol, and otherwise
// what goes to another member.
func (r *Rebalance) Revoked() Assignment {
	revoked := slices.Clone(r.before)
	for p, m := range r.after {
		if r.Protocol != Eager && revoked[p] == m {
			revoked[p] = nobody
		}
	}
	return r.layout.assignment(revoked)
}

// rebalance fills in all but Result and Rounds, whose maps cost more than the assignor does.
func (l *layout) rebalance(assignor Assignor, before claims) (r *Rebalance, rounds []owners) {
	r = &Rebalance{Assignor: assignor, Protocol: assignor.Protocol(), Exact: true, layout: l, before: before.owner}
	for held, again := before, true; again; held = (claims{owner: r.after}) {
		var exact bool
		r.after, exact = l.target(assignor, held)
		r.Exact, rounds = r.Exact && exact, append(rounds, r.after)
		again = r.Protocol == Cooperative && withhold(r.after, held)
	}
	for p, m := range r.before {
		if m == nobody {
			r.Unowned++
		} else if m != r.after[p] {
			r.Moved++
		}
	}
	if r.Stopped = r.Moved + r.Unowned; r.Protocol == Eager {
		r.Stopped = l.total
	}
	r.Counts = l.counts(r.after)
	slices.Sort(r.Counts)
	r.Idle, _ = slices.BinarySearch(r.Counts, 1)
	return r, rounds
}

func (l *layout) target(assignor Assignor, before claims) (target owners, exact bool) {
	switch {
	case assignor == Range || assignor == ServerRange:
		return l.byRange(), true
	case assignor == RoundRobin:
		return l.byRoundRobin(), true
	case assignor == ServerUniform:
		if l.sameSubs {
			target = l.uniformEqual(before.owner)
		} else {
			target = l.uniformUnequal(before.owner)
		}
		return target, len(l.members) == 1 || slices.Equal(target, before.owner)
	case l.sameSubs:
		return l.stickyEqual(before.owner)
	default:
		return l.stickyUnequal(before)
	}
}

// withhold takes out of the target every partition that another member must give up first, and reports
// whether there was one.
func withhold(target owners, before claims) (withheld bool) {
	for p, m := range before.owner {
		if m != nobody && m != target[p] || before.isContested(p) {
			target[p], withheld = nobody, true
		}
	}
	return withheld
}
