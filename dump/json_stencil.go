package dump

import "slices"

// The records of a dump look alike: the same members in the same order, many with the same value or a number
// of the same length. So the text up to the next value that really varies, such as
//
//	{"topic":"orders","partition":0,"offset":00000,"tstype":"create","ts":0000000000000,"broker":0,"key":
//
// is learnt as a stencil, and then recognised by comparing a few words, at a tenth of the cost of parsing it.
// Stencils are learnt by the ordinary scanner, and accept only text that it would read in the same way.

// A stencil matches from the start of a record or the end of a value, to the start of a value or the end of the record.
type stencil struct {
	words  []maskedWord
	length int
	values []slotValue // those in use that lie inside it
	closes bool
	slot   int  // of the value that follows, or 0 if that is not in use
	plain  bool // whether that value was last a string without escapes
}

type maskedWord struct{ word, mask uint64 }

type slotValue struct {
	slot int
	value
}

const (
	mostPlaces     = 64  // in a record, that have stencils of their own
	mostPerPlace   = 6   // stencils
	longestStencil = 512 // bytes, a power of two
	mostChanges    = 8   // in a member's look, before stencils stop at it

	// Input with no pattern is mostly parsed without learning, and input whose pattern shifts is learnt afresh.
	lessonsPerTerm = 1000
	recordsPerTerm = 1 << 17
)

// A stencilCache holds what one chunk has learnt.
type stencilCache struct {
	owner            *jsonParser
	places           [mostPlaces][]*stencil
	looks            map[string]look // by member name
	lessons, records int
	single           stencil // for one use
}

// A look is how a member's value last appeared, with any digits of a number as zeros.
type look struct {
	text    string
	changes int
}

// scanRecord passes the object at i, and leaves the members in use in c.values.
func (c *chunk) scanRecord(data []byte, i int) int {
	cache := &c.stencils
	if cache.records++; cache.records > recordsPerTerm {
		*cache = stencilCache{owner: cache.owner}
	}
	values := c.values
	for slot := range values {
		values[slot].start, values[slot].end = 0, 0
	}
	for place := 0; ; place = min(place+1, mostPlaces-1) {
		s := findStencil(cache.places[place], data[i:])
		if s == nil {
			var code int
			if s, code = cache.learn(place, data[i:]); s == nil {
				return code
			}
		}
		for j := range s.values {
			v := &s.values[j]
			values[v.slot] = value{i + v.start, i + v.end, v.saved}
		}
		if i += s.length; s.closes {
			return i
		}
		if i = skipSpace(data, i); i == len(data) {
			return unfinished
		}
		end, saved := 0, 0
		if data[i] != '"' {
			end = skipValue(data, i, 1)
		} else {
			if s.plain {
				end = skipPlainString(data, i)
			}
			if end == 0 {
				end, saved = skipString(data, i)
				s.plain = saved == 0
			}
		}
		if end < 0 {
			return end
		}
		if s.slot > 0 {
			values[s.slot] = value{i, end, saved}
		}
		i = end
	}
}

// findStencil moves the one that matches a step forward, so that the usual one comes to be tried first.
func findStencil(stencils []*stencil, text []byte) *stencil {
	if len(text) < longestStencil {
		return nil
	}
	for n, s := range stencils {
		if !s.matches((*[longestStencil]byte)(text)) {
			continue
		}
		if n > 0 {
			stencils[n-1], stencils[n] = s, stencils[n-1]
		}
		return s
	}
	return nil
}

func (s *stencil) matches(text *[longestStencil]byte) bool {
	for i, w := range s.words {
		if load(text[:], 8*i&(longestStencil-8))&w.mask != w.word { // the mask on the offset spares a bounds check
			return false
		}
	}
	return true
}

// learn parses the start of text into a stencil. If it cannot, it returns a scanner's code.
func (cache *stencilCache) learn(place int, text []byte) (*stencil, int) {
	s := &cache.single
	name, code := cache.extend(s, text, 0, place == 0)
	if code < 0 {
		return nil, code
	}
	// Near the end of a block, a stencil may have missed only for want of bytes.
	if cache.lessons >= lessonsPerTerm || len(text) < longestStencil || s.length >= longestStencil {
		return s, 0
	}
	cache.lessons++
	s = new(*s)
	mask := slices.Repeat([]byte{0xff}, longestStencil)
	for !s.closes && text[s.length]|0x20 != '{' {
		longer, v := *s, valueAt(text[:longestStencil], s.length, 1)
		if v.end < 0 || !cache.isSteady(name, text[v.start:v.end]) {
			break
		}
		if name, code = cache.extend(&longer, text[:longestStencil], v.end, false); code < 0 || longer.length >= longestStencil {
			break
		}
		for i := v.start; i < v.end && text[v.start] != '"'; i++ {
			if isDigit(text[i]) {
				mask[i] = digitMask
			}
		}
		if s.slot > 0 {
			longer.values = append(longer.values, slotValue{s.slot, v})
		}
		*s = longer
	}
	clear(mask[s.length:])
	for i := 0; i < s.length; i += 8 {
		s.words = append(s.words, maskedWord{load(text, i) & load(mask, i), load(mask, i)})
	}
	known := cache.places[place]
	cache.places[place] = append(known[:min(len(known), mostPerPlace-1)], s)
	return s, 0
}

// extend makes a stencil end after the gap at i, and returns the name in that gap.
func (cache *stencilCache) extend(s *stencil, text []byte, i int, first bool) (name []byte, code int) {
	if name, s.length, s.closes = skipGap(text, i, '}', first); name != nil {
		s.slot = 1 + slices.IndexFunc(cache.owner.members, func(member string) bool { return isNamed(name, 0, member) })
	}
	return name, s.length
}

// isSteady notes a member's value, and reports whether it changes seldom enough to be part of a stencil.
func (cache *stencilCache) isSteady(name, value []byte) bool {
	seen, known := cache.looks[string(name)]
	if seen.changes >= mostChanges || !known && len(cache.looks) >= lessonsPerTerm {
		return false
	}
	text := slices.Clone(value)
	for i, c := range text {
		if isDigit(c) && text[0] != '"' {
			text[i] = '0'
		}
	}
	if known && seen.text != string(text) {
		seen.changes++
	}
	if cache.looks == nil {
		cache.looks = map[string]look{}
	}
	cache.looks[string(name)] = look{string(text), seen.changes}
	if seen.changes == mostChanges {
		clear(cache.places[:]) // their stencils would only be tried in vain
	}
	return seen.changes < mostChanges
}
