package roundtrip

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/crdloom/crdloom/internal/schema"
)

// Differences lists where two values differ as JSON. Only the order of keys and
// the notation of a number, as in 2 and 2.0, do not count.
func Differences(want, got any) []string {
	return differences("", Exact(want), Exact(got))
}

// Exact returns the JSON of a value as maps, lists and scalars, with each number
// in one notation. Equal JSON values are then equal to reflect.DeepEqual.
func Exact(value any) any {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		panic(err)
	}
	return withDecimalNumbers(decoded)
}

func withDecimalNumbers(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			value[key] = withDecimalNumbers(member)
		}
	case []any:
		for i, item := range value {
			value[i] = withDecimalNumbers(item)
		}
	case json.Number:
		number, _ := new(big.Rat).SetString(value.String())
		digits, _ := number.FloatPrec()
		return json.Number(number.FloatString(digits))
	}
	return value
}

func differences(path string, want, got any) (found []string) {
	wantObject, wantsObject := want.(map[string]any)
	gotObject, gotAnObject := got.(map[string]any)
	wantList, wantsList := want.([]any)
	gotList, gotAList := got.([]any)
	switch {
	case wantsObject && gotAnObject:
		for _, key := range Keys(wantObject, gotObject) {
			wantValue, wanted := wantObject[key]
			gotValue, present := gotObject[key]
			switch keyPath := schema.JoinPath(path, key); {
			case !present:
				found = append(found, fmt.Sprintf("%s was %s, and is lost", keyPath, Text(wantValue)))
			case !wanted:
				found = append(found, fmt.Sprintf("%s appeared as %s", keyPath, Text(gotValue)))
			default:
				found = append(found, differences(keyPath, wantValue, gotValue)...)
			}
		}
	case wantsList && gotAList && len(wantList) == len(gotList):
		for i := range wantList {
			found = append(found, differences(fmt.Sprintf("%s[%d]", path, i), wantList[i], gotList[i])...)
		}
	case wantsObject || wantsList || want != got:
		found = append(found, fmt.Sprintf("%s was %s, and became %s", path, Text(want), Text(got)))
	}
	return found
}

// Keys returns the sorted keys that any of the objects has.
func Keys(objects ...map[string]any) []string {
	var keys []string
	for _, object := range objects {
		keys = slices.AppendSeq(keys, maps.Keys(object))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Text returns a JSON value on one line, with sorted keys.
func Text(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
