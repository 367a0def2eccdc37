package dump

import (
	"slices"

	"github.com/keyspread/keyspread/finding"
	"github.com/keyspread/keyspread/internal/units"
)

// The codes of the findings that reading can add to a report.
const (
	// KeyBytesLost says that a tool decoded or damaged some keys, so that they cannot be hashed.
	KeyBytesLost finding.Code = "key-bytes-lost"
	// ColumnsDiffer says that a column was ignored because some files lack it.
	ColumnsDiffer finding.Code = "columns-differ"
	// NullAmbiguous says that the format cannot tell a null key from some other key.
	NullAmbiguous finding.Code = "null-ambiguous"
	// ReadAs says what was assumed about the input's layout.
	ReadAs finding.Code = "read-as"
)

// Codes returns them all.
func Codes() []finding.Code { return []finding.Code{KeyBytesLost, ColumnsDiffer, NullAmbiguous, ReadAs} }

// A tally counts what parsers come across besides rows.
type tally [tallies]int64

const (
	blankLines = iota
	lostKeys
	omittedKeys  // rpk records without a key member
	absentKeys   // other JSON records without it
	nullCells    // empty key cells
	nullLiterals // the console consumer's "null"
	continuations
	arrayEnds
	keyPartsFound // a bit for each part of the key that some JSON record had
	tallies
)

func (t *tally) add(other *tally) {
	for i := range keyPartsFound {
		t[i] += other[i]
	}
	t[keyPartsFound] |= other[keyPartsFound]
}

func (t *tally) findings() (list finding.List) {
	for _, f := range []struct {
		count        int64
		code         finding.Code
		severity     finding.Severity
		noun, format string
	}{
		{t[lostKeys], KeyBytesLost, finding.Warning, "record",
			"The dump shows decoded or damaged keys, not the bytes that were hashed, in %s; different keys may look alike. kcat -J keeps the bytes."},
		{t[omittedKeys], NullAmbiguous, finding.Info, "record",
			"rpk leaves out null and empty keys alike; %s without one counted as null."},
		{t[nullLiterals], NullAmbiguous, finding.Info, "record",
			`The console consumer prints a null key and the text "null" alike; %s counted as null.`},
		{t[nullCells], NullAmbiguous, finding.Info, "row",
			`A key cell that is empty or \N counted as null, in %s; only "" in quotes is an empty key.`},
		{t[absentKeys], ReadAs, finding.Info, "record",
			"A missing key member counted as a null key, in %s."},
		{t[continuations], ReadAs, finding.Info, "line",
			"Skipped %s without labels as the rest of a value; sizes leave them out."},
	} {
		if f.count > 0 {
			list.Add(f.code, f.severity, f.format, units.Plural(f.count, f.noun))
		}
	}
	return list
}

// reconcile turns off sizes and partitions unless every file has them, since a total over some files would pass
// for the whole. It returns what there is to say about the layouts.
func reconcile(files []File, layouts []*layout) (list finding.List) {
	for _, column := range []struct {
		name string
		used func(*layout) *bool
	}{
		{"partitions", func(l *layout) *bool { return &l.partitions }},
		{"record sizes", func(l *layout) *bool { return &l.sizes }},
	} {
		with := slices.IndexFunc(layouts, func(l *layout) bool { return !l.empty && *column.used(l) })
		without := slices.IndexFunc(layouts, func(l *layout) bool { return !l.empty && !*column.used(l) })
		if with >= 0 && without >= 0 {
			list.Add(ColumnsDiffer, finding.Warning, "%s shows %s and %s does not, so they were ignored in every file.",
				files[with].Name, column.name, files[without].Name)
			for _, l := range layouts {
				*column.used(l) = false
			}
		}
	}
	const mostNotes = 10
	for _, l := range layouts {
		l.times = l.times && l.partitions
		for _, note := range l.notes {
			if !slices.Contains(list, note) && len(list) < mostNotes {
				list = append(list, note)
			}
		}
	}
	return list
}
