package audit

import (
	"math/bits"

	"github.com/keyspread/keyspread/internal/evidence"
	"github.com/keyspread/keyspread/keys"
	"github.com/keyspread/keyspread/partition"
	"github.com/keyspread/keyspread/profile"
)

// A hypothesis is one way of placing keys.
type hypothesis struct {
	algorithm  partition.Algorithm
	partitions int
	// recoding takes a key as read for the text of another type. The zero value leaves it as it is.
	recoding keys.Serializer
}

// place returns the key's partition, or -1 if the key is not of the hypothesis's type.
func (h hypothesis) place(key []byte, scratch *[]byte) int {
	if !h.recoding.Verbatim() {
		var err error
		if *scratch, err = h.recoding.Append((*scratch)[:0], key); err != nil {
			return -1
		}
		key = *scratch
	}
	return h.algorithm.Partition(key, h.partitions)
}

const (
	mostComponents = 8
	sampledKeys    = 4096
	mostExamples   = 3
)

// A survey tries some components on every sighting.
type survey struct {
	components []component
	// patterns is indexed by the set of components that a sighting matches, as bits.
	patterns []pattern
	// unmatched samples the keys with a sighting that matches none.
	unmatched        *profile.Ranking
	highestUnmatched int
	offZero          period // of the sightings on any partition but 0

	places  [mostComponents]int
	scratch []byte
	_       [64]byte // keeps workers off each other's cache lines
}

type pattern struct {
	sightings, records int64
	period
	examples *profile.Ranking // nil where several components match
}

// A period is in Unix milliseconds, or zero if there are no timestamps.
type period struct{ first, last int64 }

func (p *period) extend(other period) {
	if other.first != 0 && (p.first == 0 || other.first < p.first) {
		p.first = other.first
	}
	p.last = max(p.last, other.last)
}

func newSurvey(components []component) *survey {
	s := &survey{components: components, patterns: make([]pattern, 1<<len(components)), unmatched: profile.NewRanking(sampledKeys)}
	for set := range s.patterns {
		if bits.OnesCount(uint(set)) <= 1 {
			s.patterns[set].examples = profile.NewRanking(mostExamples)
		}
	}
	return s
}

// resurvey brings the survey up to date with the components.
func (a *audit) resurvey() error {
	parts, err := profile.Fold(a.profile, func() *survey { return newSurvey(a.components) }, (*survey).add)
	a.survey = parts[0]
	for _, part := range parts[1:] {
		a.survey.merge(part)
	}
	return err
}

// locate works out where each component puts a key, for the calls of matching that follow.
func (s *survey) locate(key *profile.Key) {
	for i := range s.components {
		s.places[i] = s.components[i].place(key.Data, &s.scratch)
	}
}

func (s *survey) matching(seen profile.Sighting) (set int) {
	for i := range s.components {
		if s.places[i] == seen.Partition {
			set |= 1 << i
		}
	}
	return set
}

func (s *survey) add(key *profile.Key) {
	if !evidence.Testable(key) {
		return
	}
	s.locate(key)
	sampled := false
	for _, seen := range key.Seen {
		set, when := s.matching(seen), period{seen.First, seen.Last}
		p := &s.patterns[set]
		p.sightings++
		p.records += seen.Records
		p.extend(when)
		if seen.Partition > 0 {
			s.offZero.extend(when)
		}
		if p.examples != nil && (set != 0 || !sampled) {
			p.examples.Offer(key, key.Records)
		}
		if set == 0 {
			if !sampled {
				s.unmatched.Offer(key, evidence.Lottery(key.Data))
			}
			sampled, s.highestUnmatched = true, max(s.highestUnmatched, seen.Partition)
		}
	}
}

func (s *survey) merge(other *survey) {
	for set := range s.patterns {
		p, q := &s.patterns[set], &other.patterns[set]
		p.sightings += q.sightings
		p.records += q.records
		p.extend(q.period)
		if p.examples != nil {
			p.examples.Merge(q.examples)
		}
	}
	s.unmatched.Merge(other.unmatched)
	s.highestUnmatched = max(s.highestUnmatched, other.highestUnmatched)
	s.offZero.extend(other.offZero)
}

// only returns the sightings that component i alone explains.
func (s *survey) only(i int) *pattern { return &s.patterns[1<<i] }

// shares estimates the part of the weight that each component placed, and last the part that none did.
//
// A sighting that several components match could be the work of any, and one placed in an unknown way still
// matches a component one time in n. Expectation-maximisation shares such sightings out in proportion to
// the estimate so far, which converges on the likeliest mixture.
func (s *survey) shares(n int, weight func(*pattern) int64) []float64 {
	const rounds = 500
	unknown := len(s.components)
	shares, next := make([]float64, unknown+1), make([]float64, unknown+1)
	total := 0.0
	for set := range s.patterns {
		total += float64(weight(&s.patterns[set]))
	}
	for i := range shares {
		if total > 0 && (i < unknown || s.patterns[0].sightings > 0) {
			shares[i] = 1
		}
	}
	for range rounds {
		clear(next)
		for set := range s.patterns {
			if w := weight(&s.patterns[set]); w > 0 {
				apportion(next, shares, set, n, float64(w)/total)
			}
		}
		shares, next = next, shares
	}
	return shares
}

func apportion(next, shares []float64, set, n int, weight float64) {
	unknown := len(shares) - 1
	byChance := shares[unknown] / float64(n)
	likelihood := byChance
	for rest := uint(set); rest != 0; rest &= rest - 1 {
		likelihood += shares[bits.TrailingZeros(rest)]
	}
	next[unknown] += weight * (byChance / likelihood)
	for rest := uint(set); rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros(rest)
		next[i] += weight * (shares[i] / likelihood)
	}
}

// splits counts the keys that are on more than one partition.
type splits struct {
	tested, repeated int64 // keys, and those with more than one record
	keys, records    int64
	heaviest         *profile.Ranking
	_                [64]byte
}

func findSplits(p *profile.Profile) (*splits, error) {
	const listed = 20
	parts, err := profile.Fold(p, func() *splits { return &splits{heaviest: profile.NewRanking(listed)} }, func(s *splits, key *profile.Key) {
		if !evidence.Testable(key) {
			return
		}
		s.tested++
		if key.Records > 1 {
			s.repeated++
		}
		if len(key.Seen) > 1 {
			s.keys++
			s.records += key.Records
			s.heaviest.Offer(key, key.Records)
		}
	})
	all := parts[0]
	for _, s := range parts[1:] {
		all.tested += s.tested
		all.repeated += s.repeated
		all.keys += s.keys
		all.records += s.records
		all.heaviest.Merge(s.heaviest)
	}
	return all, err
}
