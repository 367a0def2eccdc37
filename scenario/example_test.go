package scenario_test

import (
	"fmt"
	"log"

	"github.com/keyspread/keyspread/scenario"
)

func Example() {
	s, err := scenario.Lookup("round-robin-skips")
	if err != nil {
		log.Fatal(err)
	}
	playback, err := s.Play(scenario.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(playback.Steps[1].Outcome[0])
	// Output: 12 records went to partitions 1, 3, 5 (4 to each); partitions 0, 2, 4 got none.
}
