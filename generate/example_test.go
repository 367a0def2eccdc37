package generate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/keyspread/keyspread/generate"
	"github.com/keyspread/keyspread/keys"
	"github.com/keyspread/keyspread/record"
)

func Example() {
	source, err := generate.Parse("{eu,us}-{01..02} zipf=1 records=1004", keys.Serializer{})
	if err != nil {
		log.Fatal(err)
	}
	_, err = source.Read(context.Background(), 1, func(_ int, batch *record.Batch) error {
		for i := range batch.Keys {
			fmt.Printf("%s %d\n", batch.Key(i), batch.Count(i))
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// eu-01 481
	// eu-02 241
	// us-01 161
	// us-02 121
}
