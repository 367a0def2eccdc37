package api

import (
	"github.com/keyspread/keyspread/lag"
)

// A LiveLag is a running consumer group, as a forecast takes it.
type LiveLag struct {
	Snapshot *lag.Snapshot
	// RetentionSeconds is the shortest among the group's topics, 0 if they never expire, or nil if that is not known.
	RetentionSeconds *float64
}
