package generate

import (
	"context"
	"math"
)

// weights shares records among keys. Each key gets one, and the spare ones go by Zipf's law.
// Rounding the running total, and not each count, makes the counts add up exactly.
type weights struct {
	keys, spare int64
	exponent    float64
	rows        int64     // keys in a batch
	before      []float64 // the running weight at the start of each batch
	total       float64
}

func weigh(ctx context.Context, keys, records int64, exponent float64, rows int64) (*weights, error) {
	w := &weights{keys: keys, spare: records - keys, exponent: exponent, rows: rows}
	for from := int64(0); from < keys && w.spare > 0 && ctx.Err() == nil; from += rows {
		w.before = append(w.before, w.total)
		for i := from; i < min(from+rows, keys); i++ {
			w.total += zipf(i+1, exponent)
		}
	}
	return w, ctx.Err()
}

// appendCounts adds the counts of one batch, or nothing if every key has one record.
func (w *weights) appendCounts(counts []int64, from, to int64) []int64 {
	if w.spare == 0 {
		return counts
	}
	sum := w.before[from/w.rows]
	given := w.spareUpTo(sum)
	for i := from; i < to; i++ {
		sum += zipf(i+1, w.exponent)
		due := w.spareUpTo(sum)
		counts, given = append(counts, 1+due-given), due
	}
	return counts
}

func (w *weights) spareUpTo(sum float64) int64 {
	return int64(math.Round(sum / w.total * float64(w.spare)))
}

// zipf returns rank^-exponent. math.Pow differs in its last bits between platforms, so this sums two series
// with operations that IEEE 754 fixes. The conversions keep a compiler from fusing them.
func zipf(rank int64, exponent float64) float64 {
	if exponent == 0 {
		return 1
	}
	fraction, twos := math.Frexp(float64(rank))
	z := (fraction - 1) / (fraction + 1) // ln(fraction) = 2 atanh(z)
	series := 0.0
	for n := 21.0; n > 0; n -= 2 {
		series = float64(series*z*z) + 1/n
	}
	power := float64(-exponent * (float64(twos) + float64(series*z*(2/math.Ln2))))
	whole := math.Round(power)
	x, exp := (power-whole)*math.Ln2, 1.0
	for n := 10.0; n > 0; n-- {
		exp = 1 + float64(exp*(x/n))
	}
	return math.Ldexp(exp, int(whole))
}
