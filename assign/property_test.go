package assign_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/keyspread/keyspread/assign"
)

// randomGroup has unequal subscriptions half the time, and lopsided, stale and conflicting claims.
func randomGroup(random *rand.Rand) assign.Group {
	topics := map[string]int{}
	for t := range 1 + random.IntN(6) {
		topics[fmt.Sprint("t", t)] = 1 + random.IntN(25)
	}
	group := assign.NewGroup(topics, 1+random.IntN(9))
	names, unequal, claims := group.Members[0].Topics, random.IntN(2) == 0, random.IntN(3)
	for i := range group.Members {
		member := &group.Members[i]
		member.Owned, member.Generation = assign.Partitions{}, random.IntN(claims+1)
		if unequal && i > 0 {
			member.Topics = slices.DeleteFunc(slices.Clone(names), func(string) bool { return random.IntN(2) == 0 })
		}
		if random.IntN(4) == 0 {
			member.InstanceID = fmt.Sprint("pod-", 20-i)
		}
	}
	for _, name := range names {
		for p := range topics[name] * claims {
			owned := group.Members[random.IntN(1+random.IntN(len(group.Members)))].Owned
			owned[name] = append(owned[name], p%topics[name])
		}
	}
	return group
}

func mustAssign(t testing.TB, group assign.Group, assignor assign.Assignor) *assign.Rebalance {
	t.Helper()
	r, err := assign.Assign(group, assignor)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func eachRandomGroup(t *testing.T, holds func(assign.Group, *assign.Rebalance) error) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		group := randomGroup(random)
		for _, assignor := range assign.Assignors() {
			if err := holds(group, mustAssign(t, group, assignor)); err != nil {
				t.Fatalf("%s: %v\n%+v", assignor, err, group)
			}
		}
	}
}

func TestEveryPartitionGoesToOneSubscriber(t *testing.T) {
	eachRandomGroup(t, func(group assign.Group, r *assign.Rebalance) error {
		given := map[string][]int{}
		for _, member := range group.Members {
			for name, numbers := range r.Result[member.ID] {
				if !slices.Contains(member.Topics, name) {
					return fmt.Errorf("%s does not subscribe to %s", member.ID, name)
				}
				given[name] = append(given[name], numbers...)
			}
		}
		for name, count := range group.Topics {
			if all := slices.Sorted(slices.Values(given[name])); len(all) != count || len(slices.Compact(all)) != count {
				return fmt.Errorf("%s is given out as %v", name, given[name])
			}
		}
		return nil
	})
}

func TestStickyAssignorsLeaveNoMoveThatWouldHelp(t *testing.T) {
	eachRandomGroup(t, func(group assign.Group, r *assign.Rebalance) error {
		if r.Assignor != assign.Sticky && r.Assignor != assign.CooperativeSticky {
			return nil
		}
		for _, taker := range group.Members {
			for id, held := range r.Result {
				for _, name := range taker.Topics {
					if len(held[name]) > 0 && held.Count() >= r.Result[taker.ID].Count()+2 {
						return fmt.Errorf("%s could take from %s in %v", taker.ID, id, r.Result)
					}
				}
			}
		}
		if again := mustAssign(t, group.Holding(r.Result), r.Assignor); again.Moved+again.Unowned != 0 {
			return fmt.Errorf("a settled group moves to %v", again.Result)
		}
		return nil
	})
}

func TestCooperativeRoundsNeverHandAPartitionStraightOn(t *testing.T) {
	eachRandomGroup(t, func(_ assign.Group, r *assign.Rebalance) error {
		owners := map[string]string{}
		for _, round := range r.Rounds {
			next := map[string]string{}
			for id, held := range round {
				for name, numbers := range held {
					for _, number := range numbers {
						key := fmt.Sprint(name, "-", number)
						if next[key] = id; owners[key] != "" && owners[key] != id {
							return fmt.Errorf("%s passes from %s to %s", key, owners[key], id)
						}
					}
				}
			}
			owners = next
		}
		return nil
	})
}

func TestOrderOfMembersDoesNotMatter(t *testing.T) {
	eachRandomGroup(t, func(group assign.Group, r *assign.Rebalance) error {
		group.Members = slices.Clone(group.Members)
		slices.Reverse(group.Members)
		if other := mustAssign(t, group, r.Assignor); !reflect.DeepEqual(other.Rounds, r.Rounds) {
			return fmt.Errorf("%v became %v", r.Rounds, other.Rounds)
		}
		return nil
	})
}
