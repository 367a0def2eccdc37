package assign

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A jsonReader walks a document and carries on past values of the wrong shape, which json.Unmarshal reports
// only the first of, and without a line.
type jsonReader struct {
	name, text string
	decoder    *json.Decoder
	broken     bool // whether the text has turned out not to be JSON
	found      []misfit
	more       int // mistakes beyond those found
}

type misfit struct {
	offset  int64
	message string
}

func newJSONReader(name, text string) *jsonReader {
	return &jsonReader{name: name, text: text, decoder: json.NewDecoder(strings.NewReader(text))}
}

func (r *jsonReader) offset() int64 { return r.decoder.InputOffset() }

// next returns the offset of the next value.
func (r *jsonReader) next() int64 {
	return int64(len(r.text) - len(strings.TrimLeft(r.text[r.offset():], " \t\r\n,:")))
}

func (r *jsonReader) complain(offset int64, format string, args ...any) {
	if len(r.found) == mostMistakes {
		r.more++
		return
	}
	r.found = append(r.found, misfit{offset, fmt.Sprintf(format, args...)})
}

func (r *jsonReader) errorAt(offset int64, message string) error {
	return fmt.Errorf("%s:%d: %s", r.name, 1+strings.Count(r.text[:offset], "\n"), message)
}

// err lists the complaints in the order of the text.
func (r *jsonReader) err() error {
	slices.SortStableFunc(r.found, func(a, b misfit) int { return cmp.Compare(a.offset, b.offset) })
	all := mistakes{more: r.more}
	for _, m := range r.found {
		all.add("%w", r.errorAt(m.offset, m.message))
	}
	return all.err()
}

// checkEncoding refuses bytes that the decoder would silently replace, which changes an id and how it sorts.
func (r *jsonReader) checkEncoding() error {
	var offset int64
	for line := range strings.Lines(r.text) {
		if !utf8.ValidString(line) {
			return r.errorAt(offset, "the file is not UTF-8; save it in that encoding")
		}
		offset += int64(len(line))
	}
	return nil
}

func (r *jsonReader) syntaxError() error {
	// A decoder that mixes tokens and values loses count of its offset, so ask again.
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(r.text), new(json.RawMessage)))
	switch {
	case strings.TrimSpace(r.text) == "":
		return fmt.Errorf("%s is empty", r.name)
	case !ok:
		return fmt.Errorf("%s is not JSON", r.name)
	case !r.broken:
		return r.errorAt(syntax.Offset-1, "more follows the end of the JSON; give one group in a file")
	default:
		return r.errorAt(syntax.Offset-1, "not JSON: "+syntax.Error())
	}
}

// value decodes the next value, and reports whether it fits. What names it in a complaint.
func (r *jsonReader) value(what, example string, into any) bool {
	offset := r.next()
	err := r.decoder.Decode(into)
	if _, wrongShape := errors.AsType[*json.UnmarshalTypeError](err); wrongShape {
		r.complain(offset, "%s must be written like %s", what, example)
	} else if err != nil {
		r.broken = true
	}
	return err == nil
}

// numbers is value for an object of lists of numbers, in which encoding/json would read a null as 0.
func (r *jsonReader) numbers(what, example string, into any) bool {
	offset := r.next()
	if !r.value(what, example, into) {
		return false
	}
	// The names are topics', so a bracket can only belong to a list.
	for _, list := range strings.Split(r.text[offset:r.offset()], "[")[1:] {
		if list, _, _ = strings.Cut(list, "]"); strings.Contains(list, "null") {
			r.complain(offset, "%s must be written like %s", what, example)
			return false
		}
	}
	return true
}

func (r *jsonReader) skip() { r.value("", "", new(json.RawMessage)) }

func (r *jsonReader) token() json.Token {
	token, err := r.decoder.Token()
	r.broken = r.broken || err != nil
	return token
}

// enclosed calls item, which must read one, for each item between a bracket and its partner.
func (r *jsonReader) enclosed(bracket, what, example string, item func()) bool {
	if offset := r.next(); !strings.HasPrefix(r.text[offset:], bracket) {
		r.complain(offset, "%s must be written like %s", what, example)
		r.skip()
		return false
	}
	for r.token(); !r.broken && r.decoder.More(); {
		item()
	}
	r.token()
	return true
}

func (r *jsonReader) list(what, example string, item func()) { r.enclosed("[", what, example, item) }

// object calls entry, which must read the value, with each name. It reports whether there was an object.
func (r *jsonReader) object(what, example string, entry func(name string)) bool {
	return r.named(what, example, func(name string) string { return name }, entry)
}

// fields is object for names whose letter case does not matter.
func (r *jsonReader) fields(what, example string, field func(name string)) bool {
	return r.named(what, example, strings.ToLower, field)
}

func (r *jsonReader) named(what, example string, spell func(string) string, entry func(name string)) bool {
	seen := map[string]bool{}
	return r.enclosed("{", what, example, func() {
		name, _ := r.token().(string)
		if name = spell(name); seen[name] {
			r.complain(r.offset(), "%.60q appears twice", name)
		}
		seen[name] = true
		entry(name)
	})
}
