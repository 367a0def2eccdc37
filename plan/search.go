package plan

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/keyspread/keyspread/assign"
)

// A target is the most utilization allowed to a consumer and to a partition.
type target struct{ consumer, partition float64 }

// A layout is a partition count and a consumer count.
type layout struct{ partitions, consumers int }

// A search looks for layouts for one set of keys and one kind of consumer.
type search struct {
	Options
	*scale
	low, high int   // the counts in question
	preferred []int // ascending, and all weighed
}

func newSearch(ctx context.Context, o Options, sc *scale) (*search, error) {
	s := &search{Options: o, scale: sc}
	least := o.consumerUse(1)
	if o.PartitionSpeed > 0 {
		least = max(least, o.partitionUse(1))
	}
	s.low = max(1, o.Current, int(min(least, MaxPartitions)))
	evenNeed := int(min(max(least, o.partitionUse(1))/(1-o.Headroom), MaxPartitions))
	s.high = cmp.Or(o.MaxPartitions, min(max(1000, 4*s.low, 4*evenNeed), MaxPartitions))
	s.low = min(s.low, s.high)
	if sc.only > 0 {
		s.low, s.high = sc.only, sc.only
	}
	s.preferred = preferredCounts(s.low, s.high, o.Current)
	s.high = s.preferred[len(s.preferred)-1]
	if o.Current > 0 && s.preferred[0] != o.Current {
		s.preferred = slices.Insert(s.preferred, 0, o.Current)
	}
	return s, s.weigh(ctx, s.preferred...)
}

// wanted is the target that keeps the headroom.
func (s *search) wanted() target { return target{1 - s.Headroom, 1 - s.Headroom} }

// tolerated is the target for leaving a topic alone.
func (s *search) tolerated() target {
	return target{1 - s.Headroom + s.Slack, 1 - s.Headroom + s.Slack}
}

// lightest returns the preferred count whose busiest partition has the least to do.
func (s *search) lightest() int {
	return slices.MinFunc(s.preferred, func(a, b int) int { return cmp.Compare(s.spreads[a].busiest, s.spreads[b].busiest) })
}

// targets lists what to aim for, best first. Where a heavy key puts the headroom out of reach, the next aim is
// halfway between the best that any count does and a full consumer.
func (s *search) targets() []target {
	wanted, floor := s.wanted(), s.consumerUse(s.spreads[s.lightest()].busiest)
	partitionAims := []float64{wanted.partition, 1}
	if s.PartitionSpeed == 0 {
		partitionAims = append(partitionAims, math.Inf(1))
	}
	var targets []target
	for _, consumer := range []float64{wanted.consumer, min(1, (max(floor, wanted.consumer)+1)/2), 1} {
		for _, partition := range partitionAims {
			targets = append(targets, target{consumer, partition})
		}
	}
	return targets
}

// best returns the layout to recommend and the target that it meets, or false if nothing keeps up.
//
// It takes the first preferred count that fits. An awkward count below that one wins only if it saves more than
// any step between preferred counts does, and if its fit is no accident of the sample.
func (s *search) best(ctx context.Context) (layout, target, bool, error) {
	if t := s.tolerated(); s.Current > 0 && !s.fits(s.Current, s.wanted()) && s.fits(s.Current, t) {
		if s.fits(s.Current, target{1 - s.Headroom, t.partition}) {
			t.consumer = 1 - s.Headroom // only the bytes need the slack
		}
		return s.staff(s.Current, t), t, true, nil
	}
	targets := s.targets()
	for _, t := range targets {
		n, found := s.firstPreferred(t)
		if !found {
			continue
		}
		if n != s.Current {
			smallest, err := s.smallest(ctx, t, n)
			if err != nil {
				return layout{}, t, false, err
			}
			if 3*n > 4*smallest {
				n = smallest
			}
		}
		return s.staff(n, t), t, true, nil
	}
	// Heavy keys may collide at every preferred count, and yet part at another.
	t := targets[len(targets)-1]
	if !within(s.consumerUse(s.heaviestKey), 1) {
		return layout{}, t, false, nil
	}
	n, err := s.smallest(ctx, t, s.high+1)
	if err != nil || n > s.high {
		return layout{}, t, false, err
	}
	return s.staff(n, t), t, true, nil
}

func (s *search) firstPreferred(t target) (int, bool) {
	for _, n := range s.preferred {
		if s.fits(n, t) {
			return n, true
		}
	}
	return 0, false
}

// smallest returns the least count below the given one that fits beyond doubt, or else the given one.
func (s *search) smallest(ctx context.Context, t target, below int) (int, error) {
	// No count leaves its busiest partition less than an even share.
	counts := countsBetween(s.low, below-1, func(n int) bool {
		return within(s.consumerUse(1/float64(n)), t.consumer) && within(s.partitionUse(1/float64(n)), t.partition)
	})
	if err := s.weigh(ctx, counts...); err != nil {
		return 0, err
	}
	for _, n := range counts {
		if sp := s.spreads[n]; s.fits(n, t) && s.certain(sp, sp.busiest, t) {
			return n, nil
		}
	}
	return below, nil
}

// fits reports whether n partitions meet the target with a consumer for each.
func (s *search) fits(n int, t target) bool {
	sp := s.spreads[n]
	return within(s.partitionUse(sp.heaviest), t.partition) && s.carries(layout{n, n}, sp.busiest, t)
}

// carries reports whether the layout's busiest consumer, with this share of the records, meets the target.
// Noise may eat into the headroom rather than cost partitions, but never into the consumer's capacity.
func (s *search) carries(l layout, share float64, t target) bool {
	sp, use := s.spreads[l.partitions], s.consumerUse(share)
	switch {
	case !within(use, 1):
		return false
	case sp.looksEven && within(s.consumerUse(l.evenShare()), t.consumer):
		return true
	case l.partitions == s.Current && share <= sp.busiest && s.records > 0 && !s.clearlyBelow(s.shareAt(t.consumer), share):
		return true // adding partitions cannot be undone
	}
	return within(use, t.consumer)
}

// certain reports whether a share that meets the target would do so in another sample too.
func (s *search) certain(sp *spread, share float64, t target) bool {
	if sp.looksEven {
		return s.clearlyBelow(share, s.shareAt(1))
	}
	return s.clearlyBelow(share, s.shareAt(t.consumer))
}

// shareAt is the inverse of consumerUse.
func (s *search) shareAt(utilization float64) float64 { return utilization / s.consumerUse(1) }

// evenShare returns the busiest consumer's share of an even load.
func (l layout) evenShare() float64 {
	return float64((l.partitions+l.consumers-1)/l.consumers) / float64(l.partitions)
}

// staff returns n partitions with the fewest consumers that meet the target, or with one each if none do.
//
// Between two even steps, one more consumer helps only if it happens to relieve the heavy partitions, so such a
// size must fit beyond doubt. On a large topic those sizes are too many to try.
func (s *search) staff(n int, t target) layout {
	const mostToTryAll = 2048
	sp, steps := s.spreads[n], evenSteps(n)
	for c := max(1, int(min(s.consumerUse(1), float64(n)))); c < n; c++ {
		_, isStep := slices.BinarySearch(steps, c)
		if !isStep && (n > mostToTryAll || sp.looksEven) {
			continue
		}
		share := slices.Max(s.consumerShares(layout{n, c}))
		if s.carries(layout{n, c}, share, t) && (isStep || s.certain(sp, share, t)) {
			return layout{n, c}
		}
	}
	return layout{n, n}
}

// partitionShares returns each partition's share of the records. Only the topic as it stands has its keyless
// records where they were observed.
func (s *search) partitionShares(n int) []float64 {
	if n == s.Current {
		return s.spreads[n].observed
	}
	return s.spreads[n].shares
}

func (s *search) consumerShares(l layout) []float64 {
	shares, _ := assign.Shares(s.Assignor, s.partitionShares(l.partitions), l.consumers) // all three have been checked
	return shares
}
