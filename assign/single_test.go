package assign_test

import (
	"slices"
	"testing"

	"github.com/keyspread/keyspread/assign"
)

func TestOwnersAgreesWithAssign(t *testing.T) {
	for _, assignor := range assign.Assignors() {
		for partitions := 1; partitions <= 14; partitions++ {
			for consumers := 1; consumers <= 16; consumers++ {
				owners, err := assign.Owners(assignor, partitions, consumers)
				if err != nil || len(owners) != partitions {
					t.Fatal(owners, err)
				}
				full, err := assign.Assign(assign.NewGroup(map[string]int{"t": partitions}, consumers), assignor)
				if err != nil {
					t.Fatal(err)
				}
				for p, owner := range owners {
					if !slices.Contains(full.Result[assign.Name(owner, consumers)]["t"], p) {
						t.Fatalf("%s: Owners gives %v, Assign %v", assignor, owners, full.Result)
					}
				}
			}
		}
	}
}
