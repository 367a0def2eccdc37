package placement

import "math"

// falseAlarmRate is how often evenly spread records may be taken for uneven ones.
const falseAlarmRate = 0.001

// NoiseCeiling returns the most records that the busiest of n partitions gets by chance alone, when each
// record picks one at random. Chance exceeds it in at most one sample in a thousand.
func NoiseCeiling(records int64, n int) float64 {
	if records == 0 || n == 1 {
		return float64(records)
	}
	// The Bahadur-Rao estimate of a binomial tail falls as the share rises, so bisect for the share at which
	// it meets the rate allowed to one partition. It errs on the side of noise.
	total, fair := float64(records), 1/float64(n)
	low, high := fair, 1.0
	for range 60 {
		share := (low + high) / 2
		divergence := share*math.Log(share/fair) + (1-share)*math.Log((1-share)/(1-fair))
		factor := share * (1 - fair) / (share - fair) / math.Sqrt(2*math.Pi*total*share*(1-share))
		if math.Min(factor, 1)*math.Exp(-total*divergence) > falseAlarmRate*fair {
			low = share
		} else {
			high = share
		}
	}
	return math.Floor(high*total + 1e-6)
}

// StandardError returns the sampling error of a share measured on this many records.
func StandardError(share float64, records int64) float64 {
	return math.Sqrt(max(0, share*(1-share)) / float64(max(records, 1)))
}

// ClearlyBelow reports whether share a is lower than share b by more than sampling noise, both being
// measured on the same number of records. It asks for three standard errors, since a is often the best of many.
func ClearlyBelow(a, b float64, records int64) bool {
	return b-a > 3*math.Hypot(StandardError(a, records), StandardError(b, records))
}
