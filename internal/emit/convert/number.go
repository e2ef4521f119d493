package convert

import (
	"math/big"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdloom/crdloom/internal/input/yamltree"
)

// roundedTo returns what a number is read as, if that is not the number written, and else "".
// 0.1 is not rounded in this sense, since it is written back as 0.1.
func roundedTo(written *yaml.Node) string {
	var read string
	switch value := yamltree.Value(written).(type) {
	case int64:
		if written.Tag == yamltree.Int {
			return ""
		}
		read = strconv.FormatInt(value, 10)
	case float64:
		read = strconv.FormatFloat(value, 'g', -1, 64)
	default:
		return ""
	}
	exact, isExact := new(big.Rat).SetString(strings.ReplaceAll(written.Value, "_", ""))
	if held, _ := new(big.Rat).SetString(read); isExact && exact.Cmp(held) == 0 {
		return ""
	}
	return read
}
