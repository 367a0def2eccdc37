package scenario

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/keyspread/keyspread/keys"
)

// A Mistake is one thing wrong with a scenario.
type Mistake struct {
	Line    int    `json:"line"` // 0 if the scenario did not come from a file
	Path    string `json:"path"` // such as steps[2].at_ms, counting from 0
	Message string `json:"message"`
}

func (m Mistake) String() string {
	text := m.Message
	if m.Path != "" {
		text = m.Path + ": " + text
	}
	if m.Line > 0 {
		text = fmt.Sprintf("line %d: %s", m.Line, text)
	}
	return text
}

// Mistakes is the error that lists all that is wrong with a scenario.
type Mistakes []Mistake

func (ms Mistakes) Error() string {
	lines := make([]string, len(ms))
	for i, m := range ms {
		lines[i] = m.String()
	}
	return strings.Join(lines, "\n")
}

// mostMistakes bounds the list for a file that is no scenario at all.
const mostMistakes = 200

// add notes a mistake, unless that part of the scenario, or one that holds it, already has one.
func (ms *Mistakes) add(path, format string, args ...any) {
	covers := func(m Mistake) bool {
		rest, found := strings.CutPrefix(path, m.Path)
		return found && (rest == "" || m.Path == "" || rest[0] == '.' || rest[0] == '[')
	}
	if len(*ms) < mostMistakes && !slices.ContainsFunc(*ms, covers) {
		*ms = append(*ms, Mistake{Path: path, Message: fmt.Sprintf(format, args...)})
	}
}

// Parse reads a scenario's JSON. Its error is of type Mistakes.
func Parse(data []byte) (*Scenario, error) {
	if len(data) > MaxFileSize {
		return nil, Mistakes{{Message: "the file is larger than the limit of 1 MiB"}}
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	lineAt := func(offset int64) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	if !utf8.Valid(data) {
		return nil, Mistakes{{Message: "the file is not UTF-8; save it in that encoding"}}
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		return nil, Mistakes{{Line: lineAt(max(syntax.Offset-1, 0)), Message: "not JSON: " + syntax.Error()}}
	}

	s, d := new(Scenario), decoder{offsets: map[string]int64{}}
	d.decode(bytes.TrimSpace(data), int64(len(data)-len(bytes.TrimLeft(data, " \t\r\n"))), "", reflect.ValueOf(s).Elem())
	s.check(&d.mistakes)
	if len(d.mistakes) == 0 {
		return s, nil
	}
	for i, m := range d.mistakes {
		d.mistakes[i].Line = lineAt(d.offsetOf(m.Path))
	}
	slices.SortStableFunc(d.mistakes, func(a, b Mistake) int { return cmp.Compare(a.Line, b.Line) })
	return nil, d.mistakes
}

// A decoder fills a struct member by member, since encoding/json alone stops at the first mistake.
type decoder struct {
	mistakes Mistakes
	offsets  map[string]int64 // of each value in the file, by path
}

// offsetOf returns where a value is, or where the nearest thing that should hold it is.
func (d *decoder) offsetOf(path string) int64 {
	for {
		if offset, ok := d.offsets[path]; ok {
			return offset
		}
		path = path[:max(strings.LastIndexAny(path, ".["), 0)]
	}
}

// decode reads raw, which is valid JSON and begins at offset, into v.
func (d *decoder) decode(raw []byte, offset int64, path string, v reflect.Value) {
	if _, repeated := d.offsets[path]; repeated {
		d.mistakes.add(path, "given twice")
	}
	d.offsets[path] = offset
	switch kind := v.Kind(); {
	case kind == reflect.Struct && raw[0] == '{':
		eachValue(raw, func(name string, value []byte, at int64) { d.decodeField(value, offset+at, path, name, v) })
	case kind == reflect.Map && raw[0] == '{':
		v.Set(reflect.MakeMap(v.Type()))
		eachValue(raw, func(name string, value []byte, at int64) {
			element := reflect.New(v.Type().Elem()).Elem()
			d.decode(value, offset+at, path+"."+name, element)
			v.SetMapIndex(reflect.ValueOf(name), element)
		})
	case kind == reflect.Slice && raw[0] == '[':
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		eachValue(raw, func(_ string, value []byte, at int64) {
			if v.Len() == maxRecords {
				d.mistakes.add(path, "has more than the limit of 5,000 entries")
				return
			}
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			d.decode(value, offset+at, fmt.Sprintf("%s[%d]", path, v.Len()-1), v.Index(v.Len()-1))
		})
	case json.Unmarshal(raw, v.Addr().Interface()) != nil:
		d.mistakes.add(path, "must be %s", describe(v.Type()))
	}
}

func (d *decoder) decodeField(raw []byte, offset int64, parent, name string, v reflect.Value) {
	var known []string
	for _, field := range reflect.VisibleFields(v.Type()) {
		tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if field.Anonymous {
			continue
		}
		if strings.EqualFold(tag, name) {
			d.decode(raw, offset, strings.TrimPrefix(parent+"."+tag, "."), v.FieldByIndex(field.Index))
			return
		}
		known = append(known, tag)
	}
	path := strings.TrimPrefix(parent+"."+keys.Quote(name), ".")
	d.offsets[path] = offset
	d.mistakes.add(path, "unknown field; choose from %s", strings.Join(known, ", "))
}

// eachValue visits the members of an object or the elements of a list, which must be valid JSON.
func eachValue(raw []byte, visit func(name string, value []byte, offset int64)) {
	tokens := json.NewDecoder(bytes.NewReader(raw))
	_, _ = tokens.Token()
	for tokens.More() {
		var name string
		if raw[0] == '{' {
			token, _ := tokens.Token()
			name, _ = token.(string)
		}
		var value json.RawMessage
		_ = tokens.Decode(&value)
		visit(name, value, tokens.InputOffset()-int64(len(value)))
	}
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem())
	case reflect.Struct, reflect.Map:
		return "an object, in { }"
	case reflect.Slice:
		return "a list, in [ ]"
	case reflect.String:
		return "text, in quotes"
	case reflect.Uint32:
		return "a whole number from 0 to 4294967295"
	default:
		return "a whole number, with no quotes or decimal point"
	}
}
