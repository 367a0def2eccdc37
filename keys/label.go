package keys

import (
	"bytes"
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Label names a key in a report. Reports embed it, so that its fields join theirs in JSON.
type Label struct {
	// Key is the key as its owner would write it. Bytes that are not UTF-8 appear as \xNN.
	Key string `json:"key"`
	// KeyHex is the exact serialized key.
	KeyHex string `json:"key_hex"`
}

// Label names a serialized key.
func (s Serializer) Label(key []byte) Label {
	text := string(key)
	if body, ok := bytes.CutPrefix(key, s.appendFrame(nil)); ok {
		if decoded, ok := s.codec().decode(body); ok {
			text = decoded
		}
	}
	if !utf8.ValidString(text) {
		text = strconv.Quote(text)
		text = text[1 : len(text)-1]
	}
	return Label{text, hex.EncodeToString(key)}
}

// Quoted returns the key for use in a sentence: see [Quote].
func (l Label) Quoted() string {
	if raw, err := hex.DecodeString(l.KeyHex); err == nil && !utf8.Valid(raw) && strings.Contains(l.Key, `\x`) {
		return Quote(string(raw)) // Key is already escaped
	}
	return Quote(l.Key)
}

// Short returns the key for use in a table: as Quoted, but bare where quotes would show nothing more.
func (l Label) Short() string {
	quoted := l.Quoted()
	inner := strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
	if inner == "" || inner != strings.TrimSpace(l.Key) || strings.Contains(inner, `\`) {
		return quoted
	}
	return inner
}

// Quote makes untrusted text safe and short enough to print: in quotes, with control characters escaped,
// and with the middle of a long text left out.
func Quote(text string) string {
	const head, tail = 44, 20
	if len(text) <= head+tail+8 {
		return strconv.Quote(text)
	}
	from, to := head, len(text)-tail
	for from > head-utf8.UTFMax && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < len(text)-tail+utf8.UTFMax && !utf8.RuneStart(text[to]) {
		to++
	}
	return strconv.Quote(text[:from] + "…" + text[to:])
}
