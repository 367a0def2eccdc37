package sizing

import (
	"regexp"
	"strings"
	"testing"
)

func TestValuesAreQuotedForTheirTarget(t *testing.T) {
	topic := Topic{Name: "-9.Orders", Config: map[string]string{"note": `it's "${x}" %{y} \`}}
	definitions, err := topic.Definitions(6)
	if err != nil {
		t.Fatal(err)
	}
	const shell, hcl = `'note=it'\''s "${x}" %{y} \'`, `"note" = "it's \"$${x}\" %%{y} \\"`
	want := map[string][]string{
		"kafka-topics":        {"--topic=-9.Orders ", "--config " + shell},
		"rpk":                 {" -- -9.Orders", "-c " + shell},
		"strimzi":             {`topicName: "-9.Orders"`, `"note": "it's \"${x}\" %{y} \\"`},
		"terraform":           {`"kafka_topic" "_-9_Orders"`, hcl, "prevent_destroy = true"},
		"terraform-confluent": {"partitions_count = 6", hcl},
	}
	for _, d := range definitions {
		for _, part := range want[d.Target] {
			if !strings.Contains(d.Text, part) {
				t.Errorf("no %s in\n%s", part, d.Text)
			}
		}
	}
}

func TestKubernetesNamesAreValidAndDistinct(t *testing.T) {
	subdomain := regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`)
	seen := map[string]bool{}
	for _, topic := range []string{"orders.v1", "orders-v1", "orders_v1", "Orders.v1", "_", "...", "a..b", "a.-b", "-a", "a-", strings.Repeat("A", 249)} {
		name := kubernetesName(topic)
		if !subdomain.MatchString(name) || len(name) > 253 || seen[name] || subdomain.MatchString(topic) && name != topic {
			t.Errorf("%s becomes %s", topic, name)
		}
		seen[name] = true
	}
}
