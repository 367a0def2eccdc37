package assign_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/keyspread/keyspread/assign"
)

// largeGroup has 100 topics of 1,000 partitions and 1,000 members, each with the topics that keep allows.
func largeGroup(keep func(member, topic int) bool) assign.Group {
	topics := map[string]int{}
	for t := range 100 {
		topics[fmt.Sprint("topic-", t)] = 1000
	}
	group := assign.NewGroup(topics, 1000)
	for m := range group.Members {
		group.Members[m].Topics = nil
		for t := range 100 {
			if keep(m, t) {
				group.Members[m].Topics = append(group.Members[m].Topics, fmt.Sprint("topic-", t))
			}
		}
	}
	return group
}

// benchmarkGroup times each assignor on the new group, and on a tenth of it joining the rest.
func benchmarkGroup(b *testing.B, group assign.Group) {
	fewer := assign.Group{Topics: group.Topics, Members: slices.Clone(group.Members[:900])}
	for _, assignor := range assign.Assignors() {
		run := func(name string, group assign.Group) {
			b.Run(string(assignor)+"/"+name, func(b *testing.B) {
				for b.Loop() {
					mustAssign(b, group, assignor)
				}
			})
		}
		run("new", group)
		run("join", group.Holding(mustAssign(b, fewer, assignor).Result))
	}
}

func BenchmarkEqualSubscriptions(b *testing.B) {
	benchmarkGroup(b, largeGroup(func(int, int) bool { return true }))
}

func BenchmarkRandomHalfSubscriptions(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	benchmarkGroup(b, largeGroup(func(int, int) bool { return random.IntN(2) == 0 }))
}

// A chain of overlapping subscriptions is the sticky assignors' worst case.
func BenchmarkChainedSubscriptions(b *testing.B) {
	benchmarkGroup(b, largeGroup(func(member, topic int) bool { return topic == member/10 || topic == member/10+1 }))
}

func BenchmarkShares(b *testing.B) {
	load := make([]float64, 500)
	for b.Loop() {
		if _, err := assign.Shares(assign.Range, load, 48); err != nil {
			b.Fatal(err)
		}
	}
}
