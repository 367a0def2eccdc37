package sizing

import (
	"cmp"
	"errors"
	"fmt"
	"math"
)

// DefaultPartitionSpeed is a rule of thumb, in bytes per second, for what one partition takes in.
// It is nobody's limit: measure your own where it matters.
const DefaultPartitionSpeed = 10e6

// Margins turn today's average load into the capacity to provide. The zero value adds nothing.
type Margins struct {
	Peak     float64 `json:"peak"`     // the busiest moment over the average; 0 means 1
	Growth   float64 `json:"growth"`   // the future load over today's; 0 means 1
	Headroom float64 `json:"headroom"` // the share of capacity left unused at that peak
}

// Resolve fills in the neutral factors, or returns an error if a margin makes no sense.
func (m Margins) Resolve() (Margins, error) {
	m.Peak, m.Growth = cmp.Or(m.Peak, 1), cmp.Or(m.Growth, 1)
	if !(m.Peak >= 1 && m.Growth >= 1 && m.Peak*m.Growth <= largest) {
		return m, errors.New("peak and growth must be finite factors of at least 1")
	}
	if !(m.Headroom >= 0 && m.Headroom < 1) {
		return m, errors.New("headroom must be at least 0 and less than 1")
	}
	return m, nil
}

// Options describe a workload. Give Throughput, Rate with RecordSize, or Rate with ConsumerRate;
// any two of Throughput, Rate and RecordSize imply the third. The rest may be left zero.
type Options struct {
	Throughput float64 // average bytes per second, as the brokers store them
	Rate       float64 // average records per second
	RecordSize float64 // bytes

	PartitionSpeed float64 // bytes per second into one partition; 0 means DefaultPartitionSpeed
	ConsumerRate   float64 // records per second that one consumer handles
	ConsumerSpeed  float64 // the same in bytes per second; give one or the other
	MinConsumers   int
	Margins

	Brokers        int
	ConsumerGroups int       // groups that each read everything; 0 means 1
	Platform       *Platform // one of Platforms, or limits of your own
	Topic          Topic
}

// Quantities are bounded so that no product or quotient of them overflows.
const (
	largest  = 1e36
	smallest = 1e-36
)

// CheckQuantities returns an error unless each rate or size is zero, or positive and of a workable magnitude.
func CheckQuantities(values ...float64) error {
	for _, v := range values {
		if v != 0 && !(v >= smallest && v <= largest) {
			return fmt.Errorf("%g is not a usable rate or size", v)
		}
	}
	return nil
}

// resolve checks the options and fills in what they imply.
func (o Options) resolve() (Options, error) {
	var marginsErr error
	o.Margins, marginsErr = o.Resolve()
	if err := errors.Join(marginsErr, o.Topic.Check(), o.Platform.check(),
		CheckQuantities(o.Throughput, o.Rate, o.RecordSize, o.PartitionSpeed, o.ConsumerRate, o.ConsumerSpeed)); err != nil {
		return o, err
	}
	o.Topic = o.Topic.withDefaults()
	o.ConsumerGroups = cmp.Or(o.ConsumerGroups, 1)
	switch {
	case o.Throughput > 0 && o.Rate > 0 && o.RecordSize > 0:
		return o, errors.New("give two of throughput, rate and record size: they imply the third")
	case o.Throughput == 0:
		o.Throughput = o.Rate * o.RecordSize
	case o.RecordSize > 0:
		o.Rate = o.Throughput / o.RecordSize
	}
	switch {
	case o.Throughput == 0 && (o.Rate == 0 || o.ConsumerRate == 0):
		return o, errors.New("give a throughput, or a rate with a record size or a consumer's rate")
	case o.ConsumerRate > 0 && o.ConsumerSpeed > 0:
		return o, errors.New("give a consumer's rate or its speed, not both")
	case o.ConsumerRate > 0 && o.Rate == 0:
		return o, errors.New("a consumer's rate in records needs the topic's rate or a record size")
	case o.MinConsumers < 0 || o.Brokers < 0 || o.ConsumerGroups < 0:
		return o, errors.New("consumers, brokers and consumer groups cannot be negative")
	case o.Brokers > 0 && o.Brokers < o.Topic.ReplicationFactor:
		return o, fmt.Errorf("%d replicas need at least as many brokers, not %d", o.Topic.ReplicationFactor, o.Brokers)
	}
	return o, nil
}

// consumersBusy returns how many consumers the average load keeps fully busy, or 0 if their speed is unknown.
func (o Options) consumersBusy() float64 {
	switch {
	case o.ConsumerRate > 0:
		return o.Rate / o.ConsumerRate
	case o.ConsumerSpeed > 0:
		return o.Throughput / o.ConsumerSpeed
	}
	return 0
}

// Provision returns the capacity to provide for an average load. The margins must have been resolved.
func (m Margins) Provision(load float64) float64 { return load * m.Peak * m.Growth / (1 - m.Headroom) }

// tolerance keeps a quotient such as 3 x 1.1 / 0.33, which is 10 on paper, from rounding up to 11.
const tolerance = 1e-12

// roundUp returns the least whole number of units, at least one, that covers the need.
func roundUp(need float64) float64 { return max(1, math.Ceil(need*(1-tolerance))) }
