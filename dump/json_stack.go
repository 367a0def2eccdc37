package dump

import (
	"bytes"
	"math/bits"
	"unsafe"
)

// A stack is a run of records that are scanned side by side: the first stencil on all of them, then the value
// after it on all of them, and so on. Each loop is then small and predictable; see BenchmarkRead.
//
// Where the records start is a guess, which holds for each that ends where the next starts. One that departs
// from the usual stencils drops out, and is left to scanRecord.
type stack struct {
	count  int
	starts [stackSize + 1]int // the last is that of the record after the stack
	at     [stackSize]int     // how far each has been scanned, or droppedOut
	values [][stackSize]value // by slot
	rows   stackRows

	shortest int // a record that matches the usual stencils is longer than this
	pause    int // records to leave to scanRecord, after a stack that was of no use
}

const (
	stackSize  = 64
	droppedOut = 0
	// stackMargin is the data that must follow a stack. Loads that start inside a record then need no check.
	stackMargin = longestStencil + 2*longestShort
)

// locate takes each "{" that starts a line for a record. It searches for whichever of the two bytes is rarer.
func (s *stack) locate(data []byte, i int, oneLine bool) {
	data = data[:max(i, len(data)-stackMargin)]
	needle, past := byte('{'), 0
	if oneLine {
		needle, past = '\n', 1
	}
	s.starts[0], s.count = i, 0
	for i += 1 + s.shortest; s.count < stackSize && i < len(data); i++ {
		n := bytes.IndexByte(data[i:], needle)
		if i += n + past; n < 0 || i == len(data) {
			return
		}
		if data[i] == '{' && data[i-1] == '\n' {
			s.count++
			s.starts[s.count] = i
			i += s.shortest
		}
	}
}

// scan leaves in s.values the members of each record that does not drop out.
func (s *stack) scan(data []byte, cache *stencilCache) {
	copy(s.at[:], s.starts[:s.count])
	clear(s.values[1:])
	s.shortest = 0
	for place := 0; place < mostPlaces && len(cache.places[place]) > 0; place++ {
		usual := cache.places[place][0]
		cache.forgetMatches(place)
		s.match(data, usual)
		if s.shortest += usual.length - 1; usual.closes {
			s.close(data)
			return
		}
		values := &s.values[usual.slot]
		switch usual.follows {
		case shortString:
			s.scanShortStrings(data, values)
		case escapedString:
			s.scanEscapedStrings(data, values)
		default:
			s.scanNumbers(data, values)
		}
		s.scanOthers(data, usual, values)
	}
	clear(s.at[:])
}

func (s *stack) match(data []byte, usual *stencil) {
	at := s.at[:s.count]
	for j := range usual.spans {
		span, text := usual.spans[j], unsafe.Add(unsafe.Pointer(unsafe.SliceData(data)), spanSize*j)
		for r, i := range at {
			if span.differs(unsafe.Add(text, i)) {
				at[r] = droppedOut
			}
		}
	}
	for _, v := range usual.values {
		values := s.values[v.slot][:len(at)]
		for r, i := range at {
			values[r] = value{i + v.start, i + v.end, v.saved}
		}
	}
	for r, i := range at {
		if i != droppedOut {
			at[r] = i + usual.length
		}
	}
}

// These three scan the values of their kind, and leave the end of any other at 0.

func (s *stack) scanNumbers(data []byte, values *[stackSize]value) {
	for r, i := range s.at[:s.count] {
		text, end := ahead(data, i), 0
		n := bits.TrailingZeros64(nonDigits(load(text[:], 0))) >> 3
		if n == 8 {
			n += bits.TrailingZeros64(nonDigits(load(text[:], 8))) >> 3
		}
		if n > 0 && (text[n] == ',' || text[n] == '\n' || text[n] == '}') {
			end = i + n
		}
		values[r] = value{i, end, 0}
	}
}

func (s *stack) scanShortStrings(data []byte, values *[stackSize]value) {
	quote, slash := quoteWord, slashWord
	for r, i := range s.at[:s.count] {
		text, end := ahead(data, i), 0
		for n := 1; n < longestShort && text[0] == '"'; n += 8 {
			if found := equalEither(load(text[:], n), quote, slash); found != 0 {
				if n += firstByte(found); text[n] == '"' {
					end = i + n + 1
				}
				break
			}
		}
		values[r] = value{i, end, 0}
	}
}

func (s *stack) scanEscapedStrings(data []byte, values *[stackSize]value) {
	for r, i := range s.at[:s.count] {
		if values[r] = (value{start: i}); i != droppedOut && data[i] == '"' {
			n, escapes := skipShortEscapes(data[i+1:])
			if n += i + 1; n < len(data) && data[n] == '"' {
				values[r].end, values[r].saved = n+1, escapes
			}
		}
	}
}

func ahead(data []byte, i int) *[2 * longestShort]byte {
	return (*[2 * longestShort]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(data)), i))
}

// scanOthers scans the values that are left, and moves each record past its value.
func (s *stack) scanOthers(data []byte, usual *stencil, values *[stackSize]value) {
	for r, i := range s.at[:s.count] {
		if i == droppedOut {
			continue
		}
		if values[r].end == 0 {
			values[r] = usual.scanValue(data[:max(i, s.starts[r+1])], i)
		}
		if s.at[r] = values[r].end; uint(s.at[r]) > uint(s.starts[r+1]) {
			s.at[r] = droppedOut
		}
	}
}

func (s *stack) close(data []byte) {
	for r, i := range s.at[:s.count] {
		if next := s.starts[r+1]; i != next-1 && (i == droppedOut || i > next || skipSpace(data, i) != next) {
			s.at[r] = droppedOut
		}
	}
}
