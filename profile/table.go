package profile

// A table is an open-addressing hash table over entries packed into pages.
type table struct {
	entries
	layout
	pool *pagePool

	buckets  [][]bucket // in pages
	mask     uint32     // buckets - 1
	used     int        // slots
	distinct int        // keys
	warmth   byte       // keeps the compiler from dropping loads that only warm the processor's cache
}

const (
	bucketsPerPage = pageSize / (8 * bucketSize)
	fewestBuckets  = 16
)

func (t *table) bucket(i uint32) *bucket {
	i &= t.mask
	return &t.buckets[i/bucketsPerPage][i%bucketsPerPage]
}

// addPage counts a page of a backlog. It spells out what most rows are: short keys that their own bucket settles.
func (t *table) addPage(page backlogPage) {
	const shortEntry = 128
	t.reserve(page.rows)
	for data := entry(page.data); len(data) > 0; {
		end := hashSize + t.entrySize(t.identity(data[hashSize:]))
		hash, e := data.word(0), data[hashSize:end]
		data = data[end:]
		b := t.bucket(hash)
		r, used := b.match(hash), b.used()
		switch {
		case len(e) > shortEntry:
		case r != 0:
			if kept := t.at(r); len(kept) >= len(e) && sameWords(kept[t.keyAt-4:], e[t.keyAt-4:]) && (!t.observed || t.partition(kept) == t.partition(e)) {
				t.merge(kept, e)
				continue
			}
		case used < bucketSize && t.hasRoom(len(e)):
			r, to := t.extend(len(e))
			copyWords(to, e)
			b[used] = newSlot(hash, r)
			t.used++
			t.distinct++
			continue
		}
		t.add(hash, e)
	}
}

// add counts an entry that is cut to its size. Room must be reserved for it.
func (t *table) add(hash uint32, e entry) {
	head, kept := t.findOrInsert(hash, e)
	switch {
	case kept == nil:
		t.distinct++
	case t.observed && t.partition(kept) != t.partition(e):
		t.addSighting(head, hash, e)
	default:
		t.merge(kept, e)
	}
}

// addSighting counts an entry whose key was first seen on another partition. Further sightings have slots of
// their own, so a key spread over thousands of partitions costs no walk along its chain.
func (t *table) addSighting(head ref, hash uint32, e entry) {
	var memory [64]byte
	name := identity(8, furtherSighting)
	further := entry(memory[:t.entrySize(name)])
	copy(further, e[:t.keyAt])
	further.setWord(t.keyAt-4, name)
	further.setNumber(t.keyAt, int64(head)<<32|int64(t.partition(e)))
	further.setWord(t.seenAt+nextAt, t.at(head).word(t.seenAt+nextAt))
	if r, kept := t.findOrInsert(sightingHash(hash, t.partition(e)), further); kept != nil {
		t.merge(kept, e)
	} else {
		t.at(head).setWord(t.seenAt+nextAt, uint32(r))
	}
}

func sightingHash(ofKey, partition uint32) uint32 { return ofKey + (partition+1)*(goldenRatio>>32) }

// findOrInsert returns the table's entry for the key of e. If there was none it copies e, and returns only the ref.
func (t *table) findOrInsert(hash uint32, e entry) (ref, entry) {
	for at := hash; ; at++ {
		b := t.bucket(at)
		if b.match(hash) != 0 {
			for _, s := range b[:b.used()] {
				if r := s.ref(); s.hash() == hash && t.sameKey(t.at(r), e) {
					return r, t.at(r)
				}
			}
		}
		if used := b.used(); used < bucketSize {
			b[used] = newSlot(hash, t.store(e, t.pool))
			t.used++
			return b[used].ref(), nil
		}
	}
}

func (t *table) sameKey(kept, e entry) bool {
	return len(kept) >= len(e) && string(kept[t.keyAt-4:len(e)]) == string(e[t.keyAt-4:])
}

// reserve makes room for extra entries, keeping the table at most 5/8 full.
func (t *table) reserve(extra int) {
	size := max(int(t.mask)+1, fewestBuckets)
	for (t.used+extra)*8 > size*bucketSize*5 {
		size *= 2
	}
	if size == int(t.mask)+1 {
		return
	}
	old := t.buckets
	t.buckets, t.mask = t.pool.getBuckets(size), uint32(size-1)
	for _, page := range old {
		for i := range page {
			for _, s := range page[i][:page[i].used()] {
				at := s.hash()
				for t.bucket(at)[bucketSize-1] != 0 {
					at++
				}
				b := t.bucket(at)
				b[b.used()] = s
			}
		}
	}
	t.pool.putBuckets(old)
}

// warm brings the table near the core by reading it in order, which is far quicker than missing at random.
func (t *table) warm() {
	const cacheLine = 64
	var sum byte
	for _, page := range t.pages {
		for at := 0; at < len(page); at += cacheLine {
			sum += page[at]
		}
	}
	for _, page := range t.buckets {
		for at := 0; at < len(page); at += cacheLine / (8 * bucketSize) {
			sum += byte(page[at][0])
		}
	}
	t.warmth = sum
}

func (t *table) each(c *cursor, visit func([]Key)) error {
	for _, page := range t.pages {
		t.eachEntry(page, &t.entries, c, visit)
	}
	return nil
}

// memory returns the bytes that the table's contents take.
func (t *table) memory() int64 { return t.size + 8*bucketSize*int64(t.mask) }

// seal frees what only adding needs.
func (t *table) seal() {
	t.pool.putBuckets(t.buckets)
	t.buckets = nil
}

// empty gives the table's memory back to the pool.
func (t *table) empty() {
	t.seal()
	for _, page := range t.pages {
		t.pool.put(page)
	}
	*t = table{layout: t.layout, pool: t.pool}
}
