package dump

import (
	"bytes"
	"cmp"
	"errors"
	"slices"

	"github.com/keyspread/keyspread/keys"
	"github.com/keyspread/keyspread/record"
)

var errConsoleLine = errors.New("this line lacks fields that the others have; if values hold line breaks, " +
	"dump again with print.value=false or print.partition=true, and if keys are binary, " + keepBytesHint)

// A label is the set of texts that one of the console consumer's fields may start with.
type label []string

// labels are in the order printed.
var labels = []label{{"CreateTime:", "LogAppendTime:", "NO_TIMESTAMP"}, {"Partition:"}, {"Offset:"}, {"Delivery:"}, {"Epoch:"}}

const (
	timeLabel = iota
	partitionLabel
)

const (
	noHeaders     = "NO_HEADERS"
	consoleFooter = "Processed a total of "
	// nullAsInt is what IntegerDeserializer makes of the four bytes of "null".
	nullAsInt = "1853189228"
)

func (l label) cut(field []byte) (rest []byte, ok bool) {
	for _, text := range l {
		if hasPrefix(field, text) {
			return field[len(text):], true
		}
	}
	return field, false
}

// A consoleParser reads lines of labelled fields, then headers, key and value, any of which may be off.
type consoleParser struct {
	*rules
	lineStarts
	separator []byte
	labels    []int
	skip      int // fields between the labels and the key
	hasValue  bool
	refuseNUL bool
}

func (p *consoleParser) parse(c *chunk, data []byte, from int, _ bool) (int, error) {
	for {
		end, next := lineEnd(data, from)
		if next < 0 {
			return from, nil
		}
		switch line := data[from:end]; {
		case hasPrefix(line, consoleFooter) && bytes.HasSuffix(line, []byte(" messages")):
		case len(line) == 0:
			p.addBlank(c)
		case p.hasValue && p.continues(line):
			c.seen[continuations]++
		default:
			if err := p.addLine(c, line, end); err != nil {
				return from, err
			}
		}
		from = next
	}
}

// continues reports whether a line is the rest of a value, which only labels can show.
func (p *consoleParser) continues(line []byte) bool {
	if len(p.labels) == 0 {
		return false
	}
	_, labelled := labels[p.labels[0]].cut(line)
	return !labelled
}

func (p *consoleParser) addLine(c *chunk, line []byte, end int) (err error) {
	var field []byte
	var ok bool
	for i := range len(p.labels) + p.skip {
		if field, line, ok = bytes.Cut(line, p.separator); ok && i < len(p.labels) {
			switch field, ok = labels[p.labels[i]].cut(field); {
			case p.labels[i] == timeLabel && p.times:
				c.addTime(field)
			case p.labels[i] == partitionLabel && p.partitions:
				err = c.addPartition(field)
			}
		}
		if !ok {
			return errConsoleLine
		}
	}
	text, value := line, []byte(nil)
	if p.hasValue {
		if text, value, ok = bytes.Cut(line, p.separator); !ok {
			return errConsoleLine
		}
	}
	key := span(end-len(line), end-len(line)+len(text))
	if string(text) == "null" || p.serialize && p.keyType.Type() == keys.Int && string(text) == nullAsInt {
		key = nullKey
		c.seen[nullLiterals]++
	} else if p.refuseNUL && bytes.IndexByte(text, 0) >= 0 {
		key.Kind = record.Lost // a binary key may have held the separator
	}
	if err = cmp.Or(err, p.addKey(c, key)); err == nil && p.sizes {
		if string(value) == "null" {
			value = nil
		}
		c.Bytes = append(c.Bytes, int64(len(c.Key(len(c.Keys)-1))+len(value)))
	}
	return err
}

// startsWithLabel is the signature of console output: a label, its number and something more.
func startsWithLabel(line []byte) bool {
	return hasPrefix(line, noHeaders+"\t") || slices.ContainsFunc(labels, func(l label) bool {
		rest, ok := l.cut(line)
		return ok && len(bytes.TrimLeft(rest, "0123456789")) > 0
	})
}

// firstLabelled returns the first line of console output, which may follow a few of warnings, or -1.
func firstLabelled(lines [][]byte) int {
	for i, line := range lines[:min(len(lines), mostTitles+1)] {
		if startsWithLabel(line) && (i == 0 || hasInnerTab(line)) {
			return i
		}
	}
	return -1
}

func (d *detector) console() error {
	p := &consoleParser{rules: &d.rules, separator: []byte(cmp.Or(d.Separator, "\t")), refuseNUL: d.Format == ""}
	d.format, d.parser, d.lossy = Console, p, true
	lines := d.lines()
	if titles := firstLabelled(lines); titles > 0 {
		d.noteTitles(titles, "the first record")
		lines = lines[titles:]
		d.start = cap(d.head) - cap(lines[0]) // both are slices of one array
	}
	first := bytes.Split(lines[0], p.separator)
	for i, l := range labels {
		if _, ok := l.cut(first[len(p.labels)]); ok && len(p.labels) < len(first)-1 {
			p.labels = append(p.labels, i)
		}
	}
	if len(p.labels) == 0 && startsWithLabel(lines[0]) && len(first) == 1 {
		return d.unsettled("separator", "this looks like console consumer output, but with another key.separator; pass it as --separator with --format console, or pass --format lines")
	}
	var rows [][][]byte // the fields after the labels
	p.hasValue = true
	for _, line := range lines {
		if fields := bytes.Split(line, p.separator); !p.continues(line) && len(fields) > len(p.labels) && !hasPrefix(line, consoleFooter) {
			rows = append(rows, fields[len(p.labels):])
		}
	}
	if err := d.placeConsoleKey(p, rows); err != nil {
		return err
	}
	d.blanksMayBeKeyless = len(p.labels)+p.skip == 0 && !p.hasValue
	d.keyless = d.keyless && d.blanksMayBeKeyless
	d.sizes = p.hasValue && d.Bytes != None
	d.partitions = slices.Contains(p.labels, partitionLabel) && d.Partition != None
	d.times = slices.Contains(p.labels, timeLabel)
	return nil
}

// placeConsoleKey finds the key among the fields without labels.
func (d *detector) placeConsoleKey(p *consoleParser, rows [][][]byte) error {
	field, numbered := columnNumber(d.keyNames()[0])
	if len(d.Key) > 1 || len(d.Key) == 1 && !numbered || named(d.Count) || named(d.Bytes) || named(d.Partition) {
		return d.unsettled("format", "console output has no named columns; --key may give the number of the key's field, counted after the labelled ones")
	}
	switch {
	case numbered:
		p.skip = field
	case slices.ContainsFunc(rows, func(row [][]byte) bool { return string(row[0]) == noHeaders }):
		p.skip = 1
	case string(p.separator) == "\t" && most(rows, func(row [][]byte) bool { return len(row) > 2 && bytes.Contains(row[0], []byte(":")) }):
		return d.unsettled("key", "cannot tell whether %s is a key or headers; pass --key 1 if it is the key, and --key 2 if the key follows it", keys.Quote(string(rows[0][0])))
	}
	withValue := 0
	for _, row := range rows {
		if len(row) > p.skip+1 {
			withValue++
		}
	}
	// Without labels, the further lines of a value look like lone keys, so it is the first line that tells.
	p.hasValue = 2*withValue > len(rows) || len(p.labels) == 0 && len(rows) > 0 && len(rows[0]) > p.skip+1
	if !p.hasValue && d.Format == "" && !numbered {
		return d.unsettled("format", "one field follows the labels, and it is the value unless print.key=true was set; if it is the key, pass --format console")
	}
	return nil
}
