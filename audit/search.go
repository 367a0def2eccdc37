package audit

import (
	"cmp"
	"math"
	"slices"

	"github.com/keyspread/keyspread/keys"
	"github.com/keyspread/keyspread/partition"
	"github.com/keyspread/keyspread/profile"
)

// Evidence is weighed in nats: a weight of w means that luck gives as much less than one time in e^w.
const (
	proof        = 6.9  // one in a thousand
	hint         = 2.3  // one in ten
	overwhelming = 13.8 // one in a million
)

const (
	screeningWitnesses = 512
	countsPerRange     = 1024
	mostRivals         = 8
)

// A witness is a sampled sighting that no component explains yet.
type witness struct {
	key       []byte
	partition int
}

func (a *audit) witnesses() []witness {
	const mostPerKey = 8 // so that a key on every partition does not fill the sample
	var witnesses []witness
	for _, key := range a.survey.unmatched.Keys() {
		a.survey.locate(&key)
		left := slices.DeleteFunc(slices.Clone(key.Seen), func(s profile.Sighting) bool { return a.survey.matching(s) != 0 })
		slices.SortStableFunc(left, func(x, y profile.Sighting) int { return cmp.Compare(y.Records, x.Records) })
		for _, seen := range left[:min(len(left), mostPerKey)] {
			witnesses = append(witnesses, witness{key.Data, seen.Partition})
		}
	}
	return witnesses[:min(len(witnesses), 2*sampledKeys)]
}

// A hashed is a witness under one algorithm and recoding. Its partition is absent if the key cannot be recoded.
type hashed struct{ value, partition uint32 }

const absent = math.MaxUint32

// A trial is a hypothesis that was tried on the witnesses.
type trial struct {
	hypothesis
	hashes  []hashed
	matches int
	// weight is the evidence for it. cost discounts that for the number of hypotheses like it that were tried.
	weight, cost float64
}

func (t *trial) explains(i int) bool {
	return t.hashes[i].value%uint32(t.partitions) == t.hashes[i].partition
}

// search returns the trials that show any promise. Other key types are tried only if no hash of the keys
// as they were read explains every witness.
func (a *audit) search(witnesses []witness) []trial {
	trials := a.searchRecoding(witnesses, keys.Serializer{})
	whole := func(t trial) bool { return t.matches == len(witnesses) && t.weight-t.cost > proof }
	if a.profile.Info.KeyType.Verbatim() && !slices.ContainsFunc(trials, whole) {
		for _, recoding := range recodings() {
			trials = append(trials, a.searchRecoding(witnesses, recoding)...)
		}
	}
	return trials
}

// recodings lists the types whose text a dump may hold in place of their bytes.
func recodings() []keys.Serializer {
	var all []keys.Serializer
	for _, t := range keys.Types() {
		if t != keys.String && t != keys.AvroInt { // an Avro int has the bytes of an Avro long
			s, _ := keys.NewSerializer(t)
			all = append(all, s)
		}
	}
	return all
}

func (a *audit) searchRecoding(witnesses []witness, recoding keys.Serializer) []trial {
	var trials []trial
	counts := a.counts()
	for algorithm, hashes := range hashAll(witnesses, recoding) {
		if hashes == nil {
			continue
		}
		for _, n := range counts {
			t := trial{hypothesis: hypothesis{partition.Algorithm(algorithm), n, recoding}, hashes: hashes}
			t.cost = a.cost(t.hypothesis)
			if n != a.count && len(hashes) > screeningWitnesses {
				if a.weigh(&t, screeningWitnesses); t.weight < hint {
					continue
				}
			}
			if a.weigh(&t, len(hashes)); t.weight > t.cost || t.matches == len(hashes) {
				trials = append(trials, t)
			}
		}
	}
	return trials
}

// hashAll returns the witnesses' hashes by algorithm, or nil if the recoding changes none of them.
func hashAll(witnesses []witness, recoding keys.Serializer) [][]hashed {
	algorithms := partition.Algorithms()
	hashes, differs := make([][]hashed, slices.Max(algorithms)+1), recoding.Verbatim()
	for _, algorithm := range algorithms {
		hashes[algorithm] = make([]hashed, len(witnesses))
	}
	var key []byte
	for i, w := range witnesses {
		var err error
		key, err = recoding.Append(key[:0], w.key)
		differs = differs || err == nil && string(key) != string(w.key)
		for _, algorithm := range algorithms {
			if hashes[algorithm][i].partition = absent; err == nil {
				hashes[algorithm][i] = hashed{algorithm.Value(key), uint32(w.partition)}
			}
		}
	}
	if !differs {
		return nil
	}
	return hashes
}

// counts lists the partition counts worth trying: today's, the small ones, and those just above the highest
// partition that is still to be explained.
func (a *audit) counts() []int {
	limit := partition.MaxCount
	if a.known {
		limit = a.count
	}
	counts := []int{a.count}
	for _, low := range []int{2, a.survey.highestUnmatched + 1} {
		for n := max(low, 2); n < low+countsPerRange && n <= limit; n++ {
			counts = append(counts, n)
		}
	}
	slices.Sort(counts)
	return slices.Compact(counts)
}

// cost is minus the logarithm of a hypothesis's part of the budget for false alarms.
func (a *audit) cost(h hypothesis) float64 {
	alike := 1.0
	if !slices.ContainsFunc(a.components, func(c component) bool { return c.algorithm == h.algorithm && c.recoding == h.recoding }) {
		alike = 8 // algorithms
		if !h.recoding.Verbatim() {
			alike *= 12 // key types
		}
	}
	switch above := float64(h.partitions - a.count); {
	case above < 0:
		alike *= float64(a.count)
	case above > 0:
		alike *= above * (above + 1)
	}
	return math.Log(alike)
}

// weigh counts a trial's matches among the first witnesses. By Chernoff's bound, luck reaches a rate of
// matches less often than e^-w, where w is their number times the rate's divergence from that of chance.
func (a *audit) weigh(t *trial, witnesses int) {
	n, possible, matches := uint32(t.partitions), 0, 0
	for _, h := range t.hashes[:witnesses] {
		if h.partition < n {
			possible++
			if h.value%n == h.partition {
				matches++
			}
		}
	}
	t.matches, t.weight = matches, 0
	if rate, chance := float64(matches)/float64(max(possible, 1)), a.chance(t.hypothesis); rate > chance {
		t.weight = float64(matches) * math.Log(rate/chance)
		if matches < possible {
			t.weight += float64(possible-matches) * math.Log((1-rate)/(1-chance))
		}
	}
}

// chance bounds how often a witness matches a hypothesis that did not place it. Witnesses are chosen for
// matching no component, which narrows the field for a hypothesis that shares a component's hash.
func (a *audit) chance(h hypothesis) float64 {
	field := 1.0
	for _, c := range a.components {
		if c.algorithm.SharesHash(h.algorithm) && c.recoding == h.recoding && c.partitions > 1 {
			field -= 1 / float64(c.partitions)
		}
	}
	return 1 / max(1, field*float64(h.partitions))
}

// bestProven returns the trial with the most evidence, if luck cannot account for it.
func (a *audit) bestProven(trials []trial) (component, bool) {
	if len(trials) == 0 {
		return component{}, false
	}
	best := slices.MaxFunc(trials, func(x, y trial) int { return cmp.Compare(x.weight-x.cost, y.weight-y.cost) })
	if best.weight-best.cost <= proof {
		return component{}, false
	}
	return a.gather(trials, func(t trial) bool {
		if t.weight < best.weight-overwhelming {
			return false
		}
		for i := range t.hashes {
			if best.explains(i) && !t.explains(i) {
				return false
			}
		}
		return true
	})
}

// plausible returns the trials that explain every witness, where there are too few to prove any.
func (a *audit) plausible(trials []trial, witnesses int) (component, bool) {
	return a.gather(trials, func(t trial) bool {
		return t.matches == witnesses && (t.partitions == a.count && t.recoding.Verbatim() || t.weight-t.cost > hint)
	})
}

// gather makes a component of the trials that fit, the least far-fetched first.
func (a *audit) gather(trials []trial, fits func(trial) bool) (component, bool) {
	var fitting []trial
	for _, t := range trials {
		if fits(t) {
			fitting = append(fitting, t)
		}
	}
	if len(fitting) == 0 {
		return component{}, false
	}
	slices.SortStableFunc(fitting, func(x, y trial) int { return cmp.Compare(x.cost, y.cost) })
	c := component{hypothesis: fitting[0].hypothesis}
	for _, t := range fitting[1:] {
		// There is no call to suppose another key type, or a resize, for what is explained without one.
		needless := t.recoding != c.recoding || c.partitions == a.count && t.partitions < a.count
		if !needless && len(c.rivals) < mostRivals {
			c.rivals = append(c.rivals, t.hypothesis)
		}
	}
	return c, true
}
