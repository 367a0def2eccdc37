package api

import (
	"errors"
	"fmt"

	"github.com/keyspread/keyspread/dump"
	"github.com/keyspread/keyspread/internal/units"
	"github.com/keyspread/keyspread/profile"
	"github.com/keyspread/keyspread/record"
)

func init() { addCall("read", callContext.read) }

// A HoldRequest reads keys for later calls.
type HoldRequest struct {
	ReadRequest
	// Replaces is the id of keys that the caller is done with. They go first, to make room.
	Replaces string `json:"replaces"`
}

// HeldKeys describes keys that a Service holds.
type HeldKeys struct {
	ID string `json:"id"`
	record.Info
	Records      int64 `json:"records"`
	DistinctKeys int64 `json:"distinct_keys"`
	// Observed says whether the records carry their partitions.
	Observed bool `json:"observed"`
}

func (c callContext) files() []dump.File {
	if c.file == nil {
		return nil
	}
	return []dump.File{*c.file}
}

func (c callContext) read(req HoldRequest) (*HeldKeys, error) {
	s := c.service
	s.held.remove(req.Replaces)
	req.MostKeys = s.limits.GeneratedKeys
	source, err := Read(req.ReadRequest, c.files()...)
	if err != nil {
		return nil, err
	}
	if source == nil {
		return nil, errNoKeys
	}
	p, err := profile.Build(c.ctx, source, s.limits.Profile)
	if errors.Is(err, profile.ErrMemory) {
		return nil, fmt.Errorf("the distinct keys need more than the page's limit of %s; the keyspread command has no such limit",
			units.Bytes(float64(s.limits.Profile.MaxMemory)))
	} else if err != nil {
		return nil, err
	}
	return &HeldKeys{s.held.put(p), p.Info, p.Records, p.DistinctKeys, p.Observed}, nil
}
