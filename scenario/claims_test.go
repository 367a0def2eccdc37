package scenario

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyspread/keyspread/producer"
)

// The tests in this file hold each built-in scenario's texts to what its run really does.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A run is a playback, seen one step at a time.
type run struct {
	t *testing.T
	*Playback
	step PlayedStep
}

func play(t *testing.T, name string, options Options) *run {
	return &run{t: t, Playback: must(must(Lookup(name)).Play(options))}
}

func (r *run) at(step int) { r.step = r.Steps[step-1] }

// claims checks that the step's text still says the words, and that the fact behind them holds.
func (r *run) claims(words string, got, want any) {
	r.t.Helper()
	if !strings.Contains(r.step.Text+r.Takeaway, words) {
		r.t.Errorf("step %d no longer says %q", r.step.Number, words)
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.t.Errorf("step %d says %q, but there is %v in place of %v", r.step.Number, words, got, want)
	}
}

// records returns the step's records whose label has the prefix.
func (r *run) records(prefix string) []Record {
	return slices.DeleteFunc(slices.Clone(r.Records), func(x Record) bool { return x.Step != r.step.Number || !strings.HasPrefix(x.Label, prefix) })
}

func each[From, To any](list []From, get func(From) To) (got []To) {
	for _, x := range list {
		got = append(got, get(x))
	}
	return got
}

func (r *run) route(prefix string) []int {
	return each(r.records(prefix), func(x Record) int { return *x.Partition })
}

func (r *run) homes(prefix string) []int {
	return slices.Compact(slices.Sorted(slices.Values(r.route(prefix))))
}

func (r *run) counts() []int {
	return each(r.step.Partitions, func(p Partition) int { return p.Records })
}

func (r *run) batches() []Batch {
	return slices.DeleteFunc(slices.Clone(r.Batches), func(b Batch) bool { return r.Records[b.Records[0]].Step != r.step.Number })
}

func (r *run) sizes() []int { return each(r.batches(), func(b Batch) int { return len(b.Records) }) }

func (r *run) waits() []int64 {
	return each(r.batches(), func(b Batch) int64 { return *b.SentMs - b.OpenedMs })
}

func (r *run) requests() int {
	return len(slices.Compact(each(r.batches(), func(b Batch) int64 { return *b.Request })))
}

func (r *run) overtakings() (pairs []string) {
	for _, x := range r.records("") {
		if x.Overtook != nil {
			pairs = append(pairs, x.Label+">"+r.Records[*x.Overtook].Label)
		}
	}
	return pairs
}

func (r *run) owners() []string {
	return each((&player{Playback: *r.Playback}).ownersAt(r.step.EndMs-1).Owners, func(c *int) string { return r.Consumers[*c] })
}

func (r *run) unread() []int { return (&player{Playback: *r.Playback}).unreadAt(r.step.EndMs) }

func (r *run) rebalance() Rebalance {
	return r.Rebalances[slices.IndexFunc(r.Rebalances, func(x Rebalance) bool { return x.Step == r.step.Number })]
}

// readBetween lists the partitions from which a record was taken in a stretch of time.
func (r *run) readBetween(from, to int64) []int {
	read := map[int]bool{}
	for _, x := range r.Records {
		if *x.ReadMs >= from && *x.ReadMs < to {
			read[*x.Partition] = true
		}
	}
	return slices.Sorted(maps.Keys(read))
}

func (r *run) forecast() string { return r.step.Outcome[len(r.step.Outcome)-1] }

func (r *run) keepsUp() bool { return strings.HasSuffix(r.forecast(), "every consumer keeps up.") }

func TestProducerPartitioners(t *testing.T) {
	r := play(t, "producer-partitioners", Options{})
	if got := each(r.Steps, func(s PlayedStep) int64 { return s.AtMs }); !slices.Equal(got, []int64{0, 700, 1400, 2400}) {
		t.Errorf("the steps are at %v", got)
	}
	r.at(1)
	r.claims("four empty partitions", r.counts(), "[0 0 0 0]")
	r.at(2)
	r.claims("both copies land on one partition", r.route("K1"), "[3 3]")
	r.claims("in the order they were sent", each(r.records("K1"), func(x Record) int64 { return *x.Offset }), "[0 1]")
	r.at(3)
	r.claims("visit the four partitions, one each", r.route("#"), "[0 1 2 3]")
	r.claims("a batch of its own", r.sizes(), "[1 1 1 1]")
	r.at(4)
	r.claims("just what four records take", each(r.batches(), func(b Batch) string { return fmt.Sprint(len(b.Records), b.Bytes) }), "[4 500 4 500 4 500]")
	r.claims("stay on one partition until", len(slices.Compact(r.route("#"))), 3)
	for _, rate := range []float64{10, 1e4, 1e8} { // from an idle broker to a backlog
		report := must(producer.Run(t.Context(), producer.Options{
			Cluster: producer.Cluster{Partitions: 4, Latencies: []time.Duration{time.Millisecond}},
			Config:  producer.Defaults(producer.DefaultVersion()), Producers: 1, Records: 100_000, Rate: rate, ValueSize: 100,
		}))
		length := report.Records / report.Draws
		r.claims("about 100 to 300 long", length >= 95 && length <= 300, true)
	}
}

func TestBatchSizeAndLinger(t *testing.T) {
	r := play(t, "batch-size-and-linger", Options{})
	r.at(1)
	r.claims("Eight records cost eight requests", []int{len(r.records("")), r.requests()}, "[8 8]")
	r.claims("a 61-byte batch header", r.batches()[0].Bytes, 61+109)
	r.at(2)
	r.claims("Eight records need only two requests", []int{len(r.records("")), r.requests()}, "[8 2]")
	r.claims("waits out the whole 700 ms", r.waits(), "[700 700]")
	r.at(3)
	r.claims("holds eight records", r.sizes(), "[8 8 8 4]")
	r.claims("Only the last batch", r.waits(), "[400 400 400 700]")
	r.at(4)
	r.claims("The first record leaves alone. Those that arrive while the broker is busy gather", r.sizes(), "[1 4 4 4]")
	r.at(5)
	r.claims("gets a larger batch to itself and is stored", []any{r.sizes(), r.batches()[0].Capacity > 3000, r.counts()}, "[[1] true [1]]")

	sizes := func(step int, name, value string) []int {
		changed := play(t, "batch-size-and-linger", Options{Settings: []Assignment{{name, value}}})
		changed.at(step)
		return changed.sizes()
	}
	r.claims("a larger batch.size changes nothing", sizes(2, "batch.size", "100000"), "[4 4]")
	r.claims("more linger.ms changes nothing", sizes(3, "linger.ms", "750")[:3], "[8 8 8]")
}

func TestRoundRobinSkips(t *testing.T) {
	r := play(t, "round-robin-skips", Options{})
	r.at(1)
	r.claims("two places at a time", r.route("")[:5], "[1 3 0 2 4]")
	r.claims("the load is even", r.counts(), "[2 2 2 2 2]")
	r.at(2)
	r.claims("the other three get nothing", r.counts(), "[0 4 0 4 0 4]")
	r.at(3)
	r.claims("lets records share batches", slices.Min(r.sizes()), 2)
	r.claims("the same three partitions stay empty", r.counts(), "[0 4 0 4 0 4]")
	r.at(4)
	r.claims("all six partitions, two each", r.counts(), "[2 2 2 2 2 2]")
}

// The shares are random, so they are also checked as means over many seeds: the scenario's own is no lucky one.
func TestSlowBroker(t *testing.T) {
	const seeds = 100
	r, s := play(t, "slow-broker", Options{}), must(Lookup("slow-broker"))
	share := func(p *Playback, step int) float64 {
		counts := (&run{step: p.Steps[step]}).counts()
		return float64(counts[0]) / float64(counts[0]+counts[1]+counts[2])
	}
	var mean [3]float64
	for s.Seed = range uint32(seeds) {
		p := must(s.Play(Options{}))
		for step := range mean {
			mean[step] += share(p, step) / seeds
		}
	}
	between := func(low, high float64) bool {
		own, typical := share(r.Playback, r.step.Number-1), mean[r.step.Number-1]
		t.Logf("step %d: %.3f, and %.3f on average", r.step.Number, own, typical)
		return min(own, typical) > low && max(own, typical) < high
	}
	r.at(1)
	r.claims("every batch leaves with one record", slices.Max(r.sizes()), 1)
	r.claims("on average each broker gets a third", math.Abs(mean[0]-1.0/3) < 0.02, true)
	r.at(2)
	r.claims("ten times as long", r.step.BrokerMs, "[300 30 30]")
	r.claims("A visit to a quick broker still lasts one record", shortestVisit(r.route("")), 1)
	r.claims("well over half", between(0.6, 1), true)
	r.at(3)
	r.claims("lasts several records too", shortestVisit(r.route("")) >= 3, true)
	r.claims("falls below half", between(0, 0.5), true)
	r.claims("tends to stay above a third", between(1.0/3, 1), true)
}

// shortestVisit returns the shortest finished run of one partition in a route.
func shortestVisit(route []int) int {
	shortest, start := len(route), 0
	for i := range route {
		if route[i] != route[start] {
			shortest, start = min(shortest, i-start), i
		}
	}
	return shortest
}

func TestHotKey(t *testing.T) {
	r := play(t, "hot-key", Options{})
	r.at(1)
	r.claims("four different partitions", r.counts(), "[4 4 4 4]")
	r.claims("so all keep up", r.forecast(), "At this rate, 8/s, every consumer keeps up.")
	r.at(2)
	r.claims("three records in four. They all go to one partition", r.counts(), "[18 2 2 2]")
	r.claims("C1 falls behind, although the group as a whole could read twice", r.forecast(),
		"At this rate C1 never catches up: it gets 6/s and reads 4/s. The group gets 8/s and could read 16/s.")
	r.at(3)
	r.claims("A key still has one partition", r.homes("acme"), "[4]")
	r.claims("gets as much as before, and still falls behind", strings.Contains(r.forecast(), "never catches up: it gets 6/s"), true)
	r.claims("upsets their order", len(r.overtakings()) > 0, true)
	r.at(4)
	r.claims("hash to three partitions", len(r.homes("acme-")), 3)
	r.claims("every consumer keeps up", r.keepsUp(), true)
	r.claims("in order only within each suffix", r.overtakings(), "[]")
}

func TestAddingPartitions(t *testing.T) {
	r := play(t, "adding-partitions", Options{})
	r.at(1)
	r.claims("ana and ben share partition 1, and dev and fay have one each", r.route(""), "[1 0 1 2]")
	r.claims("read in the order they were sent", r.overtakings(), "[]")
	r.at(2)
	second := r.records("ana#2")[0]
	r.claims("behind it on partition 1", r.homes(""), "[1]")
	r.claims("still in order", r.overtakings(), "[]")
	r.at(3)
	r.claims("the group rebalances", r.rebalance().AtMs, r.step.AtMs)
	r.claims("stays on partition 1, with ana's second record in it", []any{r.unread(), *second.ReadMs > r.step.EndMs}, "[[0 3 0 0 0 0] true]")
	r.at(4)
	r.claims("partition 4, which is empty and has another reader", []any{r.route("ana"), *r.records("ana")[0].Offset, r.owners()[4] != r.owners()[1]}, "[[4] 0 true]")
	r.claims("Her third record is read there while her second still waits", r.overtakings(), "[ana#3>ana#2]")
	r.claims("The keys that did not move, ben, dev and fay", r.route("")[1:], "[0 1 2]")
}

func TestMixedClients(t *testing.T) {
	r := play(t, "mixed-clients", Options{})
	r.at(1)
	r.claims("ana on partition 0 and ben on partition 1", r.route(""), "[0 1 0 1]")
	r.at(2)
	r.claims("hashes with CRC-32", r.step.Producers[1].Client, "librdkafka (crc32)")
	r.claims("It puts ana on partition 2. For ben the two hashes agree", r.route(""), "[2 1]")
	r.at(3)
	r.claims("sent after them, but goes to partition 2", r.route(""), "[0 0 0 2]")
	r.claims("read before the last of those orders", r.overtakings(), "[ana#7>ana#6]")
	r.at(4)
	r.claims("now share partition 0", r.route(""), "[0 0 0 0]")
	r.claims("read in the order they were sent", r.overtakings(), "[]")
}

func TestIdleConsumers(t *testing.T) {
	r := play(t, "idle-consumers", Options{})
	r.at(1)
	r.claims("two partitions each", r.owners(), "[C1 C1 C2 C2]")
	r.claims("5 records a second, and 8 arrive", strings.HasSuffix(r.forecast(), "The group gets 8/s and could read 5/s."), true)
	r.claims("a backlog grows", slices.Min(r.unread()) > 0, true)
	r.at(2)
	r.claims("each of the four has one partition", r.owners(), "[C1 C2 C3 C4]")
	r.claims("which is enough", r.keepsUp(), true)
	r.at(3)
	r.claims("C5 and C6 get nothing", r.owners(), "[C1 C2 C3 C4]")
	r.claims("the pause of a rebalance", []any{r.rebalance().Moved, r.rebalance().Stopped}, "[[] [0 1 2 3]]")
	r.at(4)
	r.claims("C5 has a partition, so four consumers are still at work", r.owners(), "[C1 C3 C4 C5]")
}

func TestRebalance(t *testing.T) {
	r := play(t, "rebalance", Options{})
	r.at(1)
	r.claims("evenly on six partitions", r.counts(), "[2 2 2 2 2 2]")
	r.claims("each of two consumers reads three, and both keep up", []any{r.owners(), r.keepsUp()}, "[[C1 C1 C1 C2 C2 C2] true]")
	r.at(2)
	eager := r.rebalance()
	r.claims("Nothing is read until the round ends", r.readBetween(eager.AtMs, eager.EndMs), "[]")
	r.claims("three partitions that go straight back", len(eager.Stopped)-len(eager.Moved), 3)
	r.at(3)
	leave := r.rebalance()
	r.claims("Its two partitions wait one round", []any{leave.Stopped, leave.Rounds}, "[[4 5] 1]")
	r.claims("The other four are read throughout", r.readBetween(leave.AtMs, leave.EndMs), "[0 1 2 3]")
	before := r.owners()
	r.at(4)
	join := r.rebalance()
	middle := (join.AtMs + join.EndMs) / 2
	r.claims("two rounds", join.Rounds, 2)
	r.claims("During the first, everyone reads on", r.readBetween(join.AtMs, middle), "[0 1 2 3 4 5]")
	r.claims("give up one partition each, and the second round hands those two to C3",
		each(join.Moved, func(p int) string { return before[p] + ">" + r.owners()[p] }), "[C1>C3 C2>C3]")
	r.claims("twice as long as the eager", join.EndMs-join.AtMs, 2*(eager.EndMs-eager.AtMs))
	r.claims("the other four partitions never stop", r.readBetween(middle, join.EndMs), "[0 1 2 3]")
}
