package term

import (
	"math"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// A Cell is text with a tone.
type Cell struct {
	Text string
	Tone Tone
}

// Row makes cells of one tone.
func Row(tone Tone, texts ...string) []Cell {
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		cells[i] = Cell{text, tone}
	}
	return cells
}

// Table prints rows in aligned columns. A header that starts with ">" aligns its column to the right.
// If every header is otherwise empty, no header line is printed. A row may have fewer cells than there are headers.
func (p *Printer) Table(headers []string, rows [][]Cell) {
	titles := make([]string, len(headers))
	for i, header := range headers {
		titles[i] = strings.TrimPrefix(header, ">")
	}
	if strings.Join(titles, "") != "" {
		rows = append([][]Cell{Row(Faint, titles...)}, rows...)
	}
	widths := make([]int, len(headers))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], cellWidth(cell))
		}
	}
	lines := make([][]Cell, len(rows))
	for r, row := range rows {
		for i, cell := range row {
			gap, padding := Cell{Text: "  "}, Cell{Text: strings.Repeat(" ", widths[i]-cellWidth(cell))}
			if strings.HasPrefix(headers[i], ">") {
				lines[r] = append(lines[r], gap, padding, cell)
			} else {
				lines[r] = append(lines[r], gap, cell, padding)
			}
		}
	}
	p.Lines(lines...)
}

func cellWidth(cell Cell) int { return ansi.StringWidth(Escape(cell.Text)) }

// Bar draws value on a scale where full fills width columns. Any value above zero shows.
func Bar(value, full float64, width int) string {
	if value <= 0 || full <= 0 {
		return ""
	}
	eighths := max(1, int(math.Round(min(value/full, 1)*float64(width)*8)))
	return strings.Repeat("█", eighths/8) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
