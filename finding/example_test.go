package finding_test

import (
	"fmt"

	"github.com/keyspread/keyspread/finding"
)

// A program acts on a finding's code, and leaves its message to people.
func ExampleList_Has() {
	var findings finding.List
	findings.Add("hot-key", finding.Warning, "One key is %d%% of the records.", 40)
	fmt.Println(findings.Has("hot-key"), findings.Has("collision"), findings[0].Message)
	// Output: true false One key is 40% of the records.
}
