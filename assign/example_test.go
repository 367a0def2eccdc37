package assign_test

import (
	"context"
	"fmt"
	"log"

	"github.com/keyspread/keyspread/assign"
)

func ExampleAssign() {
	group := assign.NewGroup(map[string]int{"orders": 6}, 2)
	first, err := assign.Assign(group, assign.CooperativeSticky)
	if err != nil {
		log.Fatal(err)
	}
	group = group.Holding(first.Result)
	group.Members = append(group.Members, assign.Member{ID: "consumer-3", Topics: []string{"orders"}})
	second, err := assign.Assign(group, assign.CooperativeSticky)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("revoked:", second.Revoked()["consumer-1"], second.Revoked()["consumer-2"])
	for _, round := range second.Rounds {
		fmt.Println("consumer-3 holds:", round["consumer-3"])
	}
	// Output:
	// revoked: map[orders:[4]] map[orders:[5]]
	// consumer-3 holds: map[]
	// consumer-3 holds: map[orders:[4 5]]
}

func ExampleAnalyze() {
	group := assign.NewGroup(map[string]int{"orders": 2, "payments": 2}, 4)
	report, err := assign.Analyze(context.Background(), group, assign.Options{Assignor: assign.Range})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Summary)
	// Output:
	// range leaves 2 of 4 consumers idle, and gives each of the others 2 partitions. roundrobin would give all 4 work.
}

func ExampleShares() {
	load := []float64{50, 30, 15, 5}
	fmt.Println(assign.Shares(assign.Range, load, 2))
	fmt.Println(assign.Shares(assign.RoundRobin, load, 2))
	// Output:
	// [80 20] <nil>
	// [65 35] <nil>
}
