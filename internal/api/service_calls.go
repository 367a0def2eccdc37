package api

import (
	"github.com/keyspread/keyspread/keys"
	"github.com/keyspread/keyspread/partition"
	"github.com/keyspread/keyspread/sizing"
	"github.com/keyspread/keyspread/skew"
)

// The calculators' calls. Each report is what the command of that name prints with --json.
func init() {
	addCall("choices", callContext.choices)
	addCall("locate", func(_ callContext, r LocateRequest) (*LocateReport, error) { return Locate(r) })
	addCall("size", func(_ callContext, r SizeRequest) (*sizing.Report, error) { return Size(r) })
	addCall("assign", func(c callContext, r AssignRequest) (*AssignReport, error) { return Assign(c.ctx, r, c.input(0)) })
	addCall("skew", callContext.skew)
	addCall("skew-counts", callContext.skewCounts)
}

// Choices lists what the page's menus offer.
type Choices struct {
	Clients      []partition.Client    `json:"clients"`
	Partitioners []partition.Algorithm `json:"partitioners"`
	KeyTypes     []keys.Type           `json:"key_types"`
}

func (c callContext) choices(struct{}) (*Choices, error) {
	return &Choices{Clients: partition.Clients(), Partitioners: partition.Algorithms(), KeyTypes: keys.Types()}, nil
}

func (c callContext) skew(r SkewRequest) (*skew.Report, error) {
	var f form
	if optional(&f, "partitions", r.Partitions, parsePartitions); f.err() != nil {
		return nil, f.err()
	}
	answer, err := Skew(r, c.needInput())
	return answer.Report, err
}

func (c callContext) skewCounts(r SkewRequest) (*skew.Comparison, error) {
	answer, err := Skew(r, c.needInput())
	if err == nil && answer.Comparison == nil {
		err = FieldErrors{{"partitions", "give several counts, such as 6..64"}}
	}
	return answer.Comparison, err
}
