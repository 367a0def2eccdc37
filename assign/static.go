package assign

import "slices"

// staticOrder lists the members with an instance id first, by that id, and then the others.
// It also returns the function that turns a topic's subscribers into ascending places in that list.
func (l *layout) staticOrder() (order []int32, places func(subscribers []int32) []int32) {
	var dynamic []int32
	for m, member := range l.members {
		if member.InstanceID != "" {
			order = append(order, int32(m))
		} else {
			dynamic = append(dynamic, int32(m))
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return compareText(l.members[a].InstanceID, l.members[b].InstanceID) })
	order = append(order, dynamic...)
	placeOf := make([]int32, len(order))
	for place, m := range order {
		placeOf[m] = int32(place)
	}
	var buffer []int32
	return order, func(subscribers []int32) []int32 {
		if len(subscribers) == len(order) {
			return subscribers // everyone, so every place
		}
		buffer = buffer[:0]
		for _, m := range subscribers {
			buffer = append(buffer, placeOf[m])
		}
		slices.Sort(buffer)
		return buffer
	}
}

// byRange gives each topic's subscribers consecutive blocks, as RangeAssignor does in client and broker.
func (l *layout) byRange() owners {
	order, placesOf := l.staticOrder()
	target := make(owners, 0, l.total)
	for _, topic := range l.topics {
		places := placesOf(topic.subscribers)
		for i, place := range places {
			for range blockSize(topic.size(), len(places), i) {
				target = append(target, order[place])
			}
		}
	}
	return target
}

// blockSize returns the size of block i when partitions are cut into blocks, the larger ones first.
func blockSize(partitions, blocks, i int) int {
	if i < partitions%blocks {
		return partitions/blocks + 1
	}
	return partitions / blocks
}

// byRoundRobin deals all partitions around the members, as RoundRobinAssignor does.
func (l *layout) byRoundRobin() owners {
	order, placesOf := l.staticOrder()
	target := make(owners, 0, l.total)
	var pointer int32
	for _, topic := range l.topics {
		places := placesOf(topic.subscribers)
		i, _ := slices.BinarySearch(places, pointer)
		for range topic.size() {
			if i == len(places) {
				i = 0
			}
			target, pointer = append(target, order[places[i]]), places[i]+1
			i++
		}
	}
	return target
}
