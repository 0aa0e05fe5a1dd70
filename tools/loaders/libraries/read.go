// Reads each header of a JSON list on standard input with go-yaml, and prints one answer for each.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"time"

	"gopkg.in/yaml.v3"
)

func plain(value any) any {
	switch value := value.(type) {
	case int, int64, uint64, float64:
		return 0
	case time.Time:
		return 1
	case []any:
		for index, item := range value {
			value[index] = plain(item)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = plain(item)
		}
	case map[any]any:
		entries := map[string]any{}
		for key, item := range value {
			entries[fmt.Sprint(key)] = plain(item)
		}
		return entries
	}
	return value
}

func main() {
	var headers []string
	if err := json.NewDecoder(os.Stdin).Decode(&headers); err != nil {
		log.Fatal(err)
	}
	answers := make([][]any, len(headers))
	for index, header := range headers {
		var value any
		answers[index] = []any{}
		if yaml.Unmarshal([]byte(header), &value) == nil {
			answers[index] = []any{plain(value)}
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(answers); err != nil {
		log.Fatal(err)
	}
}
