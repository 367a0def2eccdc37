package producer

import "slices"

// An agenda holds a time for each of a fixed set of links, and finds the soonest. It is a binary tree in
// which node n is the lesser of nodes 2n and 2n+1, and the second half holds the links.
//
// With container/heap, half of BenchmarkRun/100-producers went on mispredicted comparisons.
type agenda []int64

func newAgenda(links int) agenda { return slices.Repeat(agenda{never}, 2*links) }

func (a agenda) soonest() int64 { return a[1] }

// first returns a link whose time is the soonest.
func (a agenda) first() int {
	node := 1
	for node < len(a)/2 {
		node = 2*node - int((a[1]-a[2*node])>>63) // to the right if the left is later
	}
	return node - len(a)/2
}

func (a agenda) set(link int, at int64) {
	node := len(a)/2 + link
	if a[node] == at {
		return
	}
	for a[node] = at; node > 1; a[node] = at {
		at, node = min(at, a[node^1]), node/2
	}
}
