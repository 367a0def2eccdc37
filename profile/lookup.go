package profile

import (
	"encoding/binary"
	"unsafe"
)

// This file is the table's fast path, where most records are counted. It looks up a window of rows in
// stages. The loads within a stage do not depend on each other, so their cache misses overlap, and the more so
// the fewer instructions lie between them. That is why it does without bounds checks. It relies on this:
//
//   - a masked hash names a slot, and a bucket never crosses a page;
//   - a ref from a slot names an entry, which has at least pageSlack bytes of its page after its start;
//   - hashRows has checked each row's key against the batch's data.

// window is how many lookups wait on memory together.
const window = 64

// lookUp sets found to each row's entry, or to 0 where find must settle it.
func (t *table) lookUp(data []byte, rows []hashedRow, found *[window]ref) {
	if t.used == 0 {
		return
	}
	var buckets [window]*[bucketSize]slot
	t.warmth += t.loadBuckets(rows, &buckets)
	matchHashes(rows, &buckets, found)
	t.warmth += t.loadEntries(rows, found)
	t.matchKeys(unsafe.Pointer(unsafe.SliceData(data)), rows, found)
}

// element returns list[i] unchecked.
func element[T any](list *T, i uint32) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(list), uintptr(i)*unsafe.Sizeof(*list)))
}

func entryStart(pages *[]byte, r ref) unsafe.Pointer {
	page := unsafe.SliceData(*element(pages, uint32(r>>offsetBits-1)))
	return unsafe.Add(unsafe.Pointer(page), r%(1<<offsetBits)*8)
}

func wordAt(p unsafe.Pointer, offset uintptr) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(p, offset))[:])
}

func (t *table) loadBuckets(rows []hashedRow, buckets *[window]*[bucketSize]slot) (sum uint32) {
	pages, mask := &t.slots[0], home(t.mask)
	for i := range rows {
		at := rows[i].hash & mask
		first := element(unsafe.SliceData(*element(pages, at/slotsPerPage)), at%slotsPerPage)
		buckets[uint(i)%window] = (*[bucketSize]slot)(unsafe.Pointer(first))
		sum += first.hash
	}
	return sum
}

func matchHashes(rows []hashedRow, buckets *[window]*[bucketSize]slot, found *[window]ref) {
	for i := range rows {
		b, hash := buckets[uint(i)%window], rows[i].hash
		// Written so that it compiles to conditional moves.
		var match ref
		if r := b[3].ref; b[3].hash == hash {
			match = r
		}
		if r := b[2].ref; b[2].hash == hash {
			match = r
		}
		if r := b[1].ref; b[1].hash == hash {
			match = r
		}
		if r := b[0].ref; b[0].hash == hash {
			match = r
		}
		found[uint(i)%window] = match
	}
}

func (t *table) loadEntries(rows []hashedRow, found *[window]ref) (sum uint32) {
	pages, keyAt := &t.pages[0], uint32(t.keyAt)
	for i := range rows {
		if r := found[uint(i)%window]; r != 0 {
			e := entryStart(pages, r)
			sum += uint32(*(*byte)(e) + *(*byte)(unsafe.Add(e, (keyAt+rows[i].identity>>2-1)%pageSlack)))
		}
	}
	return sum
}

// matchKeys compares keys a word at a time. It leaves long ones to find, whose comparison is faster for them.
func (t *table) matchKeys(data unsafe.Pointer, rows []hashedRow, found *[window]ref) {
	pages, keyAt := &t.pages[0], uintptr(t.keyAt)
	for i := range rows {
		r := found[uint(i)%window]
		if r == 0 {
			continue
		}
		row, e := &rows[i], entryStart(pages, r)
		length := uintptr(row.identity >> 2)
		if length > longestFolded || uint32(wordAt(e, keyAt-8)>>32) != row.identity {
			found[uint(i)%window] = 0
			continue
		}
		// A short key is compared by its last word too, which then takes in the end of the entry's header.
		difference := wordAt(e, keyAt+length-8)>>(64-8*min(length, 8)) ^ row.tail
		for at := uintptr(0); at+8 < length; at += 8 {
			difference |= wordAt(e, keyAt+at) ^ wordAt(data, uintptr(row.start)+at)
		}
		if difference != 0 {
			found[uint(i)%window] = 0
		}
	}
}

// countFound adds one record to each entry found, and returns the other rows.
func (t *table) countFound(rows []hashedRow, found *[window]ref) []hashedRow {
	pages, left := unsafe.SliceData(t.pages), 0
	for i := range rows {
		if r := found[uint(i)%window]; r != 0 {
			entry((*[8]byte)(entryStart(pages, r))[:]).addTo(recordsAt, 1)
		} else {
			rows[left] = rows[i]
			left++
		}
	}
	return rows[:left]
}
