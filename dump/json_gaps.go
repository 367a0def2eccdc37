package dump

import (
	"slices"
)

// The records of a dump have the same members in the same order, so the text between two values, such as
// `,"offset":`, is nearly always what it was in the record before. Comparing it takes two words; parsing it, dozens of steps.

// A gap is the text ahead of a member's value, or the text that closes a record.
type gap struct {
	text       string
	word, mask [2]uint64 // its first 16 bytes
	closes     bool
	slot       int  // where the value goes in chunk.values, or 0
	next       *gap // what followed last time
}

// mostGaps bounds the memory taken by records whose member names never repeat.
const mostGaps = 1024

// A gapCache holds the gaps that a chunk has met.
type gapCache struct {
	owner  *jsonParser
	start  gap // stands before each record
	byText map[string]*gap
}

func (g *gap) matches(data []byte, i int) bool {
	if i+16 > len(data) {
		return false
	}
	window := data[i : i+16]
	differs := (load(window, 0)^g.word[0])&g.mask[0] | (load(window, 8)^g.word[1])&g.mask[1]
	return differs == 0 && (len(g.text) <= 16 || hasPrefix(data[i:], g.text))
}

// learn parses the gap at i, and notes that it followed before. If it cannot, it returns a scanner's code.
func (cache *gapCache) learn(before *gap, data []byte, i int) (*gap, int) {
	name, next, closed := skipGap(data, i, '}', before == &cache.start)
	if next < 0 {
		return nil, next
	}
	g := cache.byText[string(data[i:next])]
	if g == nil {
		g = &gap{text: string(data[i:next]), closes: closed}
		if !closed {
			g.slot = 1 + slices.Index(cache.owner.members, memberName(name))
		}
		var word, mask [16]byte
		for j := range copy(word[:], g.text) {
			mask[j] = 0xff
		}
		g.word, g.mask = [2]uint64{load(word[:], 0), load(word[:], 8)}, [2]uint64{load(mask[:], 0), load(mask[:], 8)}
		if len(cache.byText) >= mostGaps || len(g.text) > mostGaps {
			return g, next
		}
		cache.byText[g.text] = g
	}
	before.next = g
	return g, next
}

// A value locates a JSON value in a chunk's Data. It is absent if it ends at 0.
type value struct {
	start, end int
	saved      int // as skipString returns it
}

// scanRecord passes the object at i, and leaves the members in use in c.values.
func (c *chunk) scanRecord(data []byte, i int) int {
	values := c.values
	clear(values)
	for before := &c.gaps.start; ; {
		g := before.next
		if g != nil && g.matches(data, i) {
			i += len(g.text)
		} else if g, i = c.gaps.learn(before, data, i); g == nil {
			return i
		}
		if g.closes {
			return i
		}
		v := value{start: i}
		if i+16 <= len(data) && data[i]-'0' <= 9 {
			if n := firstByte(nonDigits(load(data, i))); n < 8 {
				i += n
			} else {
				i += 8 + firstByte(nonDigits(load(data, i+8)))
			}
			if i == len(data) || data[i] != ',' {
				i = skipNumber(data, i)
			}
		} else if v.start = skipSpace(data, i); v.start < len(data) && data[v.start] == '"' {
			i, v.saved = skipString(data, v.start)
		} else {
			i = skipValue(data, v.start, 1)
		}
		if i < 0 {
			return i
		}
		if v.end = i; g.slot > 0 {
			values[g.slot] = v
		}
		before = g
	}
}
