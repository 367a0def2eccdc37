package plan

import "slices"

// dividesWell reports whether a count leaves a group many even sizes: its only prime factors are 2, 3 and 5,
// and above 15 it is even. From 6 to 8 is the widest step between two such counts.
func dividesWell(n int) bool {
	if n > 15 && n%2 == 1 {
		return false
	}
	for _, prime := range []int{2, 3, 5} {
		for n%prime == 0 {
			n /= prime
		}
	}
	return n == 1
}

// Each pass over the keys weighs at most this many counts, of at most this many partitions in all.
const (
	mostCounts = 500
	mostCells  = 2_000_000
)

// countsBetween returns the counts from low to high that pass the test, as many as one pass can weigh.
func countsBetween(low, high int, test func(int) bool) []int {
	var counts []int
	for n, cells := low, 0; n <= high && len(counts) < mostCounts && cells+n <= mostCells; n++ {
		if test(n) {
			counts, cells = append(counts, n), cells+n
		}
	}
	return counts
}

// preferredCounts returns the counts worth choosing for their own sake: those that divide well, and the current
// count with its first multiples, to which the fewest keys move.
func preferredCounts(low, high, current int) []int {
	return countsBetween(low, high, func(n int) bool {
		return dividesWell(n) || n == high || current > 0 && n%current == 0 && n <= 4*current
	})
}

// evenSteps returns the group sizes at which the most partitions that a consumer holds drops, ascending.
func evenSteps(partitions int) []int {
	var sizes []int
	for each := 1; each <= partitions; each++ {
		sizes = append(sizes, (partitions+each-1)/each)
	}
	slices.Reverse(sizes)
	return slices.Compact(sizes)
}
