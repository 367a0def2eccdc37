// Package order sorts short lists with one copy of the algorithm. The functions of package slices are compiled again for
// each element type, and each copy adds some 3 kB to the static site's download.
package order

import "sort"

// By sorts as slices.SortStableFunc does.
func By[E any](list []E, compare func(a, b E) int) {
	sort.SliceStable(list, func(i, j int) bool { return compare(list[i], list[j]) < 0 })
}
