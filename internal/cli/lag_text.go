package cli

import (
	"fmt"
	"math"
	"slices"

	"github.com/keyspread/keyspread/internal/api"
	"github.com/keyspread/keyspread/internal/term"
	"github.com/keyspread/keyspread/internal/units"
	"github.com/keyspread/keyspread/lag"
)

// A lagView is what the user chose to see.
type lagView struct{ age, byPartition bool }

const (
	lagConsumerRows  = 16
	lagPartitionRows = 6
	sparklineWidth   = 10
)

func (v lagView) print(p *term.Printer, r *api.LagReport) {
	p.Headline(r.Summary)
	if slices.Max(r.Chart.Total) > 0 {
		v.printCharts(p, r.Report)
	}
	v.printConsumers(p, r.Report)
	if v.byPartition || r.PeakLag == nil || *r.PeakLag > 0 {
		v.printPartitions(p, r.Report)
	}
	p.Findings(r.Findings)
	p.Bullets(r.Advice...)
	printBasis(p, r.Input, r.Assumptions...)
}

// printCharts draws the chosen chart, and that of ages too if they pass retention.
func (v lagView) printCharts(p *term.Printer, r *lag.Report) {
	curves, all := r.Chart.Consumers, len(r.Consumers)
	if v.byPartition {
		curves, all = r.Chart.Partitions, len(r.Partitions)
	}
	ages := term.Chart{X: r.Chart.Seconds, FormatX: units.Seconds, FormatY: units.Seconds}
	records := ages
	ages.Series = distinctSeries(curves, all, func(c lag.Curve) []float64 { return c.AgeSeconds })
	records.Series, records.FormatY = distinctSeries(curves, all, func(c lag.Curve) []float64 { return c.Records }), units.Number
	keep, oldest := r.Chart.RetentionSeconds, 0.0
	for _, s := range ages.Series {
		oldest = max(oldest, slices.Max(s.Values))
	}
	if keep != nil && *keep < 2*oldest {
		ages.Limit, ages.LimitName = *keep, "retention, "+units.Seconds(*keep)
	}
	if !v.age || len(ages.Series) == 0 {
		p.Heading("Unread records")
		p.Chart(records)
	}
	if len(ages.Series) > 0 && (v.age || keep != nil && oldest > *keep) {
		p.Heading("Age of the oldest unread record")
		p.Chart(ages)
	}
}

// distinctSeries returns the first few curves that differ. Those that coincide share a line.
func distinctSeries(curves []lag.Curve, all int, values func(lag.Curve) []float64) []term.Series {
	var series []term.Series
	var twins []int
	for _, c := range curves {
		at := slices.IndexFunc(series, func(s term.Series) bool {
			return slices.EqualFunc(s.Values, values(c), func(a, b float64) bool { return math.Abs(a-b) <= 1e-6*a })
		})
		if at >= 0 {
			twins[at]++
		} else if len(series) < term.MostSeries && slices.ContainsFunc(values(c), func(x float64) bool { return x > 0 }) {
			series, twins = append(series, term.Series{Name: c.Name, Values: values(c)}), append(twins, 0)
		}
	}
	for i, n := range twins {
		if n > 0 && all > len(curves) {
			series[i].Name += " and others like it"
		} else if n > 0 {
			series[i].Name += fmt.Sprintf(" and %d like it", n)
		}
	}
	return series
}

func (v lagView) printConsumers(p *term.Printer, r *lag.Report) {
	curves := r.Chart.Consumers[:min(len(r.Consumers), lagConsumerRows)]
	v.printOutlooks(p, r, curves, len(r.Consumers), "consumer", []string{"Consumer", ">Load"}, func(i int) ([]string, lag.Outlook) {
		c, load := r.Consumers[i], "?"
		switch {
		case len(c.Partitions) == 0:
			load = "idle"
		case c.Utilization != nil:
			load = units.Percent(*c.Utilization)
		case c.Basis != lag.AtLeast:
			load = "-"
		}
		return []string{c.Name, load}, c.Outlook
	})
}

func (v lagView) printPartitions(p *term.Printer, r *lag.Report) {
	curves := r.Chart.Partitions
	if !v.byPartition {
		curves = curves[:min(len(curves), lagPartitionRows)]
	}
	title := "Part."
	if r.Partitions[0].Topic != "" {
		title = "Partition"
	}
	v.printOutlooks(p, r, curves, len(r.Partitions), "partition", []string{title, "Consumer"}, func(i int) ([]string, lag.Outlook) {
		part := r.Partitions[i]
		if part.Topic == "" {
			return []string{fmt.Sprint(part.Partition), part.Consumer}, part.Outlook
		}
		return []string{part.Name(), part.Consumer}, part.Outlook
	})
}

// printOutlooks prints a row for each curve, the worst first. A burst or an outage makes the peak matter more
// than the start.
func (v lagView) printOutlooks(p *term.Printer, r *lag.Report, curves []lag.Curve, all int, noun string, headers []string, entry func(index int) ([]string, lag.Outlook)) {
	peaks := r.Chart.Burst != nil || r.Chart.Outage != nil
	lagHeader, ageHeader := ">Lag now", ">Age now"
	if peaks {
		lagHeader, ageHeader = ">Peak lag", ">Peak age"
	}
	top := 0.0
	for _, c := range curves {
		top = max(top, slices.Max(c.Records))
	}
	rows := make([][]term.Cell, len(curves))
	for i, c := range curves {
		cells, o := entry(c.Index)
		size, age, endless := &o.Backlog, o.AgeSeconds, "?"
		if peaks {
			size, age = o.PeakLag, o.PeakAgeSeconds
		}
		if size == nil {
			endless = "grows"
		}
		tone := term.Plain
		if o.DrainSeconds == nil || o.LossSeconds != nil {
			tone = term.Bad
		}
		rows[i] = term.Row(tone, append(cells, units.Rate(o.Rate), orElse(size, units.Number, endless), orElse(age, units.Seconds, endless),
			orElse(o.DrainSeconds, drainText, "never"), term.Sparkline(r.Chart.Seconds, c.Records, top, sparklineWidth))...)
	}
	if len(curves) < all {
		p.Heading("The %d worst of %s", len(curves), units.Plural(all, noun))
	}
	trend := "Over time"
	if top == 0 {
		trend = ""
	}
	p.FitTable(append(headers, ">Receives", lagHeader, ageHeader, ">Drains in", trend), rows, ">Receives", ageHeader, trend)
}

func drainText(seconds float64) string {
	if seconds == 0 {
		return "no lag"
	}
	return units.Seconds(seconds)
}

func orElse(value *float64, format func(float64) string, otherwise string) string {
	if value == nil {
		return otherwise
	}
	return format(*value)
}
