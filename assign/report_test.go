package assign_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/keyspread/keyspread/assign"
	"github.com/keyspread/keyspread/finding"
)

func analyze(t testing.TB, group assign.Group, options assign.Options) *assign.Report {
	t.Helper()
	r, err := assign.Analyze(t.Context(), group, options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func codes(r *assign.Report) (all []finding.Code) {
	for _, f := range r.Findings {
		all = append(all, f.Code)
	}
	return all
}

func TestIdleConsumersGetTheRightCure(t *testing.T) {
	topics := map[string]int{}
	for i := range 8 {
		topics[fmt.Sprint("t", i)] = 10
	}
	r := analyze(t, assign.NewGroup(topics, 30), assign.Options{})
	equal(t, "idle", r.Idle, 20)
	refused(t, errors.New(r.Findings[0].Message), "20 of 30", "roundrobin, sticky, cooperative-sticky or server-uniform would give all 30 work")

	r = analyze(t, assign.NewGroup(map[string]int{"t": 3}, 5), assign.Options{})
	refused(t, errors.New(r.Findings[0].Message), "2 of 5", "under any assignor")
}

func TestEvenCountsAreExactlyThoseThatComeOutEven(t *testing.T) {
	topics := map[string]int{"a": 12, "b": 18, "c": 6}
	for _, assignor := range assign.Assignors() {
		var want []int
		for consumers := 1; consumers <= 40; consumers++ {
			if counts := mustAssign(t, assign.NewGroup(topics, consumers), assignor).Counts; counts[0] == counts[consumers-1] {
				want = append(want, consumers)
			}
		}
		equal(t, string(assignor), analyze(t, assign.NewGroup(topics, 5), assign.Options{Assignor: assignor}).EvenCounts, want)
	}
}

func TestLoadFindingsIgnoreNoise(t *testing.T) {
	group := assign.NewGroup(map[string]int{"t": 4}, 2)
	load := map[string][]float64{"t": {7, 1, 1, 1}}
	r := analyze(t, group, assign.Options{Load: load, Records: 10_000})
	equal(t, "consumers", r.Consumers, []assign.Consumer{{ID: "consumer-1", Count: 2, Share: 0.8}, {ID: "consumer-2", Count: 2, Share: 0.2}})
	equal(t, "imbalance", r.Imbalance, 1.6)
	equal(t, "codes", codes(r), []finding.Code{assign.CodeUnevenLoad, assign.CodeHotPartition})
	equal(t, "codes of ten records", codes(analyze(t, group, assign.Options{Load: load, Records: 10})), nil)
}

func TestALeaveStartsFromWhatMembersOwn(t *testing.T) {
	r := analyze(t, holding(4, []int{3}, []int{2, 0}, []int{1}), assign.Options{Assignor: assign.Sticky, Leave: []string{"b"}})
	equal(t, "change", r.Change, &assign.Change{
		Joined: []string{}, Left: []string{"b"},
		Lost: assign.Assignment{"b": {"t": {0, 2}}}, Gained: assign.Assignment{"a": {"t": {0}}, "c": {"t": {2}}},
	})
	equal(t, "eager and cooperative stop", []int{r.Assignors[0].Stopped, r.Assignors[1].Stopped}, []int{4, 2})
	equal(t, "share stopped", r.Assignors[1].StoppedShare, 0.5)
}

func TestEachComparedAssignorStartsFromItsOwnAssignment(t *testing.T) {
	join := []assign.Member{{ID: "consumer-4", Topics: []string{"t"}}}
	r := analyze(t, assign.NewGroup(map[string]int{"t": 12}, 3), assign.Options{Join: join, Compare: true})
	var moved, stopped []int
	for _, o := range r.Assignors {
		moved, stopped = append(moved, o.Moved), append(stopped, o.Stopped)
	}
	equal(t, "moved", moved, []int{6, 9, 3, 3, 6, 3})
	equal(t, "stopped", stopped, []int{12, 12, 12, 3, 6, 3})
}

func TestObservedOwnersAreNotReassigned(t *testing.T) {
	r := analyze(t, holding(4, []int{1, 2, 3}, nil), assign.Options{Observed: true})
	equal(t, "result", r.Result, assign.Assignment{"a": {"t": {1, 2, 3}}, "b": {}})
	equal(t, "figures", []int{r.Idle, r.Moved, r.Unowned, r.Stopped}, []int{1, 0, 1, 0})
	equal(t, "codes", codes(r), []finding.Code{assign.CodeUnread, assign.CodeIdle})
}

func TestBadOptionsAreRefused(t *testing.T) {
	for cause, options := range map[string]assign.Options{
		"no assignor":            {Assignor: "other"},
		"cannot leave":           {Leave: []string{"z"}},
		"no members":             {Leave: []string{"a", "b"}},
		"two members":            {Join: []assign.Member{{ID: "a"}}},
		"each of its 2":          {Load: map[string][]float64{"t": {1}}},
		"zero or more, not NaN":  {Load: map[string][]float64{"t": {1, math.NaN()}}},
		"add up to a number abo": {Load: map[string][]float64{"t": {0, 0}}},
	} {
		_, err := assign.Analyze(t.Context(), holding(2, nil, nil), options)
		refused(t, err, cause)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := assign.Analyze(ctx, holding(2, nil), assign.Options{})
	refused(t, err, "canceled")
}

func TestAnyReportAddsUp(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 600 {
		group := randomGroup(random)
		options := assign.Options{Assignor: assign.Assignors()[i%6], Compare: random.IntN(2) == 0, Observed: random.IntN(4) == 0}
		if len(group.Members) > 1 && random.IntN(2) == 0 {
			options.Leave = []string{group.Members[1].ID}
		}
		r := analyze(t, group, options)
		share := 0.0
		for _, c := range r.Consumers {
			share += c.Share
			equal(t, "count", c.Count, r.Result[c.ID].Count())
		}
		if r.Owners == "predicted" && math.Abs(share-1) > 1e-9 {
			t.Errorf("shares add up to %v", share)
		}
		if slices.ContainsFunc(codes(r), func(code finding.Code) bool { return !slices.Contains(assign.Codes(), code) }) {
			t.Errorf("unlisted code in %v", codes(r))
		}
		if _, err := json.Marshal(r); err != nil {
			t.Fatal(err)
		}
	}
}
