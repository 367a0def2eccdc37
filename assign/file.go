package assign

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
)

// MaxFileSize is the size of the largest group file, in bytes.
const MaxFileSize = 64 << 20

// A File is the content of a group file.
type File struct {
	Group    Group
	Assignor Assignor             // empty if the file names none
	Load     map[string][]float64 // for Options.Load; nil if the file gives none
}

// ParseFile reads a group from JSON with the fields of [Group], and optionally "assignor" and "load".
// A member without "topics" subscribes to all. The error lists every mistake, each with name and its line.
func ParseFile(name, text string) (File, error) {
	if len(text) > MaxFileSize {
		return File{}, fmt.Errorf("%s is larger than the limit of 64 MiB for a group file", name)
	}
	text = strings.TrimPrefix(text, "\ufeff")
	r := &fileReader{jsonReader: newJSONReader(name, text), at: map[place]int64{}, unreadable: map[place]bool{}}
	if err := r.checkEncoding(); err != nil {
		return File{}, err
	}
	isObject := r.fields("a group file", `{"topics": {"orders": 12}, "members": [{"id": "a"}]}`, r.groupField)
	if _, err := r.decoder.Token(); r.broken || !errors.Is(err, io.EOF) {
		return File{}, r.syntaxError()
	}
	if isObject {
		r.check()
	}
	if err := r.err(); err != nil {
		return File{}, err
	}
	return r.File, nil
}

type fileReader struct {
	*jsonReader
	File
	at         map[place]int64 // offsets, for the mistakes that show once all is read
	unreadable map[place]bool  // already complained of
	loadAt     int64
	subscribed []bool // whether each member had "topics"
}

func (r *fileReader) groupField(field string) {
	switch field {
	case "topics":
		r.Group.Topics = map[string]int{}
		r.object(`"topics"`, `{"orders": 12}`, r.topic)
	case "members":
		r.list(`"members"`, `[{"id": "a"}, {"id": "b"}]`, r.member)
	case "assignor":
		var name string
		if r.value(`"assignor"`, `"range"`, &name) && name != "" {
			var err error
			if r.Assignor, err = ParseAssignor(name); err != nil {
				r.complain(r.offset(), "%v", err)
			}
		}
	case "load":
		r.loadAt = r.offset()
		if !r.numbers(`"load"`, `{"orders": [120, 80, 95]}`, &r.Load) {
			r.Load = nil
		}
	case "name", "result", "sorted_result", "rounds", "exact", "counts", "counts_seen", "moved", "unowned":
		r.skip() // a recorded answer may travel with its question
	default:
		r.complain(r.offset(), "unknown field %.60q; a group has topics, members, assignor and load", field)
		r.skip()
	}
}

func (r *fileReader) topic(name string) {
	r.at[place{topic: name}] = r.offset()
	count := 0
	r.unreadable[place{topic: name}] = !r.value(fmt.Sprintf("the partition count of %.60q", name), "12", &count)
	r.Group.Topics[name] = count
}

func (r *fileReader) member() {
	var m Member
	at, subscribed, readable := place{member: len(r.Group.Members) + 1}, false, true
	r.at[at] = r.next()
	isObject := r.fields("a member", `{"id": "a"}`, func(field string) {
		switch field {
		case "id":
			readable = r.value(`"id"`, `"consumer-1"`, &m.ID)
		case "instance_id":
			r.value(`"instance_id"`, `"pod-0"`, &m.InstanceID)
		case "topics":
			if subscribed = r.value(`a member's "topics"`, `["orders"]`, &m.Topics); !subscribed {
				m.Topics = nil
			}
		case "owned":
			if !r.numbers(`"owned"`, `{"orders": [0, 1]}`, &m.Owned) {
				m.Owned = nil
			}
		case "generation":
			r.value(`"generation"`, "3", &m.Generation)
		default:
			r.complain(r.offset(), "unknown field %.60q; a member has id, instance_id, topics, owned and generation", field)
			r.skip()
		}
	})
	if !isObject || !readable {
		m.ID = fmt.Sprint("number ", at.member) // spares a second complaint, that it has no id
	}
	r.Group.Members, r.subscribed = append(r.Group.Members, m), append(r.subscribed, subscribed)
}

// check adds the mistakes that lie in what the file says rather than how.
func (r *fileReader) check() {
	all := slices.Sorted(maps.Keys(r.Group.Topics))
	for i, subscribed := range r.subscribed {
		if !subscribed {
			r.Group.Members[i].Topics = all
		}
	}
	r.Group.check(func(at place, format string, args ...any) {
		if !r.unreadable[at] {
			r.complain(r.at[at], format, args...)
		}
	})
	if r.Load == nil {
		return
	}
	for _, name := range all {
		if err := checkLoad(name, r.Load[name], r.Group.Topics[name]); err != nil && r.Group.Topics[name] > 0 {
			r.complain(r.loadAt, "%v", err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(r.Load)) {
		if _, known := r.Group.Topics[name]; !known {
			r.complain(r.loadAt, "the load names %.60q, which is not among the topics", name)
		}
	}
}
