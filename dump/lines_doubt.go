package dump

import (
	"bytes"
	"slices"
)

// doubtLines stops where taking each line for a key could well be wrong.
func (d *detector) doubtLines(lines [][]byte) error {
	const orLines = ", or pass --format lines if each whole line is a key"
	table := d.shapes()[0]
	hasLine := func(text string) bool {
		return slices.ContainsFunc(lines, func(line []byte) bool { return string(line) == text })
	}
	switch start, inArray := firstJSON(d.head); {
	case bytes.IndexByte(d.head, 0) >= 0:
		return nil // the parser reports the line
	case most(lines, hasInnerTab):
		if rows := table.regular(); rows != nil {
			d.columns = rows[0].cells
		}
		return d.unsettled("format", "the lines hold tabs; pass --format console if they are keys and values from the console consumer, name a table's column with --key"+orLines)
	case table.matches > 1 && 10*table.matches >= 8*len(table.rows) && table.rows[0].separator != '|' && !inArray:
		d.columns = table.regular()[0].cells
		return d.unsettled("key", "this looks like a table of %d columns, and none is called key; give --key one of %s or a number"+orLines, table.width, listNames(d.columns))
	case inArray && (hasPrefix(d.head[start:], `"`) || skipValue(d.head, bytes.IndexByte(d.head, '['), 0) != malformed && !most(lines, isTagged)):
		return d.unsettled("format", "this looks like a JSON array; pass --format json if its elements are the keys"+orLines)
	case most(lines, startsWithObject) || hasLine("{") && hasLine("}"):
		return d.unsettled("format", "this looks like JSON with other text ahead of it; remove that text"+orLines)
	case most(lines, isUniqCount):
		return d.unsettled("format", "these lines look like the output of uniq -c; give the keys uncounted or as rows of key,count"+orLines)
	}
	return nil
}

func hasInnerTab(line []byte) bool {
	return bytes.IndexByte(bytes.TrimLeft(line, "\t"), '\t') >= 0
}

// isTagged recognises a key such as [7]order, which starts as an array does.
func isTagged(line []byte) bool {
	end := skipValue(line, 0, 0)
	return line[0] == '[' && end > 0 && end < len(line)
}

func isUniqCount(line []byte) bool {
	count, _, found := bytes.Cut(bytes.TrimLeft(line, " "), []byte(" "))
	return found && line[0] == ' ' && isNumber(string(count))
}
