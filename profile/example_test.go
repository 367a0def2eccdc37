package profile_test

import (
	"context"
	"fmt"
	"log"

	"github.com/keyspread/keyspread/profile"
	"github.com/keyspread/keyspread/record"
)

func ExampleBuild() {
	p, err := profile.Build(context.Background(), record.Keys("acme", "globex", "acme"), profile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%d records, %d keys, heaviest %s\n", p.Records, p.DistinctKeys, p.Heaviest[0].Data)
	if err := p.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: 3 records, 2 keys, heaviest acme
}
