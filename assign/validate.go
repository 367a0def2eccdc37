package assign

import (
	"errors"

	"github.com/keyspread/keyspread/partition"
)

// Validate reports what is wrong with the group.
func (g Group) Validate() error {
	if len(g.Members) == 0 || len(g.Topics) == 0 {
		return errors.New("a group needs a member and a topic")
	}
	for _, count := range g.Topics {
		if err := partition.CheckCount(count); err != nil {
			return err
		}
	}
	for _, member := range g.Members {
		for name, numbers := range member.Owned {
			for _, number := range numbers {
				if count, known := g.Topics[name]; known && (number < 0 || number >= count) {
					return errors.New("a member owns a partition that does not exist")
				}
			}
		}
	}
	return nil
}
