package assign_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/keyspread/keyspread/assign"
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func refused(t *testing.T, err error, causes ...string) {
	t.Helper()
	for _, cause := range causes {
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got error %v, want one with %q", err, cause)
		}
	}
}

// holding returns a group on one topic, t, with a member a, b, c... for each list of owned partitions.
func holding(partitions int, owned ...[]int) assign.Group {
	group := assign.NewGroup(map[string]int{"t": partitions}, len(owned))
	for i, numbers := range owned {
		group.Members[i].ID, group.Members[i].Owned = string(rune('a'+i)), assign.Partitions{"t": numbers}
	}
	return group
}

func TestAssignorsAreKnownByTheirKafkaNames(t *testing.T) {
	for name, want := range map[string]assign.Assignor{
		"": assign.Range, "Round-Robin": assign.RoundRobin, "cooperative_sticky": assign.CooperativeSticky, "uniform": assign.ServerUniform,
		"org.apache.kafka.clients.consumer.StickyAssignor":          assign.Sticky,
		"org.apache.kafka.coordinator.group.assignor.RangeAssignor": assign.ServerRange,
	} {
		if got, err := assign.ParseAssignor(name); got != want || err != nil {
			t.Errorf("%q is %s, %v; want %s", name, got, err, want)
		}
	}
	for _, name := range []string{"stiky", "assignor", "-"} {
		_, err := assign.ParseAssignor(name)
		refused(t, err, "choose from range, roundrobin")
	}
}

func TestMembersSortAsInJava(t *testing.T) {
	// In UTF-16 the emoji's surrogates come before U+FF21; in UTF-8 its bytes come after.
	group := holding(2, nil, nil)
	group.Members[0].ID, group.Members[1].ID = "Ａ", "😀"
	equal(t, "result", mustAssign(t, group, assign.Range).Result, assign.Assignment{"😀": {"t": {0}}, "Ａ": {"t": {1}}})
}

func TestATopicListedTwiceCountsOnce(t *testing.T) {
	group := holding(2, nil, nil)
	group.Members[0].Topics = []string{"t", "t"}
	equal(t, "result", mustAssign(t, group, assign.Range).Result, assign.Assignment{"a": {"t": {0}}, "b": {"t": {1}}})
}

func TestEagerRevokesEverythingAndTheOthersOnlyWhatMoves(t *testing.T) {
	group := holding(4, []int{0, 1, 2, 3}, nil)
	for assignor, want := range map[assign.Assignor][]int{
		assign.Range: {0, 1, 2, 3}, assign.Sticky: {0, 1, 2, 3},
		assign.CooperativeSticky: {2, 3}, assign.ServerRange: {2, 3}, assign.ServerUniform: {2, 3},
	} {
		r := mustAssign(t, group, assignor)
		equal(t, string(assignor), r.Revoked(), assign.Assignment{"a": {"t": want}, "b": {}})
		equal(t, "stopped", r.Stopped, len(want))
		equal(t, "moved", r.Moved, 2)
	}
}

func TestClaimsOfOneGenerationCancel(t *testing.T) {
	r := mustAssign(t, holding(4, []int{0, 1, 2}, []int{2, 3}), assign.CooperativeSticky)
	equal(t, "rounds", r.Rounds, []assign.Assignment{
		{"a": {"t": {0, 1}}, "b": {"t": {3}}},
		{"a": {"t": {0, 1}}, "b": {"t": {2, 3}}},
	})
}

func TestAnOlderClaimantHasFirstCall(t *testing.T) {
	group := holding(3, []int{0, 1, 2}, nil, []int{0})
	group.Topics["u"] = 1
	group.Members[0].Topics, group.Members[0].Generation = []string{"t", "u"}, 2
	group.Members[2].Generation = 1
	// Without c's claim, partition 0 would go to b, the first of the least loaded.
	equal(t, "c", mustAssign(t, group, assign.Sticky).Result["c"], assign.Partitions{"t": {0}})
}

func TestEveryMistakeInAGroupIsReported(t *testing.T) {
	_, err := assign.Assign(assign.Group{
		Topics: map[string]int{"t": 2, "no spaces": 1, "empty": 0},
		Members: []assign.Member{
			{ID: "a", InstanceID: "i", Topics: []string{"t", "typo"}},
			{ID: "a", InstanceID: "i", Owned: assign.Partitions{"t": {-1, 2}, "gone": {0}}},
			{},
		},
	}, assign.Range)
	refused(t, err, "not a topic name", `topic "empty"`, `subscribes to "typo"`, `the id "a"`, `instance id "i"`,
		"partition -1 of", "partition 2 of", `partitions of "gone"`, "member 3 has no id")
}

func TestLimitsAreRefusedByName(t *testing.T) {
	refused(t, assign.NewGroup(map[string]int{"a": 600_000, "b": 600_000}, 1).Validate(), "limit of 1,000,000")
	refused(t, assign.CheckSize(assign.MaxMembers+1, 1), "limit of 100,000")
	refused(t, assign.CheckSize(1, assign.MaxSubscriptions+1), "limit of 10,000,000")
	refused(t, assign.Group{}.Validate(), "no topics", "no members")
	_, err := assign.Owners(assign.Range, 12, 0)
	refused(t, err, "from 1 to")
	_, err = assign.Shares("other", []float64{1}, 1)
	refused(t, err, "no assignor")
}
