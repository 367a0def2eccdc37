package producer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Version is a release of Apache Kafka's Java client: major, minor and patch.
type Version [3]int

// DefaultVersion returns the release that is modelled unless another is named.
func DefaultVersion() Version { return Version{4, 3} }

// Versions returns one release for each behaviour that is modelled, the newest first.
func Versions() []Version { return []Version{DefaultVersion(), {3, 9, 2}, {3, 9, 1}, {3, 2}, {2, 3}} }

// ParseVersion reads a release such as 3.9 or 3.9.2. A missing part is 0.
func ParseVersion(text string) (Version, error) {
	var v Version
	for i, part := range strings.Split(strings.TrimPrefix(strings.ToLower(text), "v"), ".") {
		n, err := strconv.ParseUint(part, 10, 8)
		if err != nil || i >= len(v) {
			return Version{}, fmt.Errorf("%q is not a version; write it like 3.9 or 3.9.2", text)
		}
		v[i] = int(n)
	}
	return v, v.check()
}

func (v Version) check() error {
	if v.before(0, 11, 0) || !v.before(5, 0, 0) {
		return fmt.Errorf("version %s is not modelled; give Apache Kafka's own number, from 0.11 to 4.x", v)
	}
	return nil
}

func (v Version) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%d.%d.%d", v[0], v[1], v[2]), ".0")
}

// MarshalText writes the version as String does.
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

func (v Version) before(major, minor, patch int) bool {
	return slices.Compare(v[:], []int{major, minor, patch}) < 0
}

// asksTwice reports whether a record that needs a new batch consults partitioner.class again (KAFKA-9965).
func (v Version) asksTwice() bool { return !v.before(2, 4, 0) && v.before(3, 9, 2) }

// A Strategy places the records that no hash places.
type Strategy string

// The strategies.
const (
	// Sticky stays on a partition for batch.size bytes (KIP-794). It is the default from 3.3.
	Sticky Strategy = "sticky"
	// StickyPerBatch stays until a record needs a new batch (KIP-480). It is the default from 2.4 to 3.2.
	StickyPerBatch Strategy = "sticky-per-batch"
	// RoundRobin is RoundRobinPartitioner, which deals out every record in turn, with a key or without.
	RoundRobin Strategy = "round-robin"
	// Rotating deals out keyless records in turn, from a random start. It is the default up to 2.3.
	Rotating Strategy = "rotating"
)

// Strategies returns every strategy, today's default first.
func Strategies() []Strategy { return []Strategy{Sticky, StickyPerBatch, RoundRobin, Rotating} }

// ParseStrategy returns the strategy with the given name, in any letter case.
func ParseStrategy(text string) (Strategy, error) {
	for _, s := range Strategies() {
		if name := string(s); strings.EqualFold(text, name) || strings.EqualFold(text, strings.ReplaceAll(name, "-", "")) {
			return s, nil
		}
	}
	return "", fmt.Errorf("unknown strategy %q; choose from sticky, sticky-per-batch, round-robin, rotating", text)
}

func (v Version) defaultStrategy() Strategy {
	switch {
	case v.before(2, 4, 0):
		return Rotating
	case v.before(3, 3, 0):
		return StickyPerBatch
	}
	return Sticky
}

// ships reports whether the release has the strategy, by default or as a partitioner.class.
func (v Version) ships(s Strategy) bool {
	switch s {
	case RoundRobin:
		return !v.before(2, 4, 0)
	case StickyPerBatch:
		return !v.before(2, 4, 0) && v.before(4, 0, 0)
	default:
		return s == v.defaultStrategy()
	}
}
