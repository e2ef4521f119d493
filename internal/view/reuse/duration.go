package reuse

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/apiserver"
	"github.com/crdloom/crdloom/internal/view/goapi"
)

// durationFit says whether metav1.Duration can stand for a string, and how it must be written.
type durationFit uint8

const (
	noDuration durationFit = iota
	// asGoWrites is 1h0m0s, 1.5s and 5µs. withoutFraction is 1h0m0s, 1s500ms and 5us.
	asGoWrites
	withoutFraction
)

// IsDuration reports whether a node allows only what time.ParseDuration reads, and accepts what a metav1.Duration writes.
func IsDuration(node *schema.Node) bool { return durationFitOf(node) != noDuration }

// RefusesFraction reports whether a node IsDuration, and takes 1s500ms where it refuses 1.5s, or 5us where it refuses 5µs.
func RefusesFraction(node *schema.Node) bool { return durationFitOf(node) == withoutFraction }

// IsTextToItsParents reports whether a CEL rule above a property reads it as text, as in self.timeout == '1h'.
// Such a rule may refuse Go's spelling. One with oldSelf compares two spellings that we keep.
func IsTextToItsParents(node *schema.Node) bool {
	if node.Role != schema.Property {
		return false
	}
	key := `\.\??` + regexp.QuoteMeta(node.Key)
	for above := node.Parent; above != nil; above = above.Parent {
		for _, rule := range above.Rules {
			if !strings.Contains(rule.Rule, node.Key) || strings.Contains(rule.Rule, "oldSelf") {
				continue
			}
			otherUses := regexp.MustCompile(`(duration|has)\([^()]*`+key+`\b`).ReplaceAllString(rule.Rule, "")
			if regexp.MustCompile(key + `\b`).MatchString(otherUses) {
				return true
			}
		}
	}
	return false
}

// durationFits has the answer for each set of keywords, since a few patterns serve many fields.
var durationFits sync.Map

func durationFitOf(node *schema.Node) durationFit {
	if node.Type != schema.String || len(node.Enum) > 0 || node.Pattern == "" && len(node.Rules) == 0 {
		return noDuration
	}
	known, _ := durationFits.LoadOrStore(string(goapi.AppendOwnKeywords(nil, node)), sync.OnceValue(func() durationFit { return fitDuration(node) }))
	return known.(func() durationFit)()
}

func fitDuration(node *schema.Node) durationFit {
	// Under a format, CEL's self is no longer the text. The format duration also allows "3 days".
	isByRule := node.Format == "" && slices.ContainsFunc(node.Rules, func(rule schema.Rule) bool { return passesOnlyDurations(rule.Rule) })
	if !isByRule && !matchesOnlyDurations(node.Pattern, node.MinLength != nil && *node.MinLength > 0) {
		return noDuration
	}
	props := node.ValidationProps()
	validator, err := apiserver.NewValidator(apiextensionsv1.JSONSchemaProps{Type: "object", Properties: map[string]apiextensionsv1.JSONSchemaProps{"value": props}}, false)
	if err != nil {
		return noDuration
	}
	accepts := func(text string) bool { return len(validator.Validate(map[string]any{"value": text})) == 0 }
	fit := asGoWrites
	if pattern, err := regexp.Compile(node.Pattern); err == nil {
		prefers := func(plain, ofGo string) bool { return pattern.MatchString(plain) && !pattern.MatchString(ofGo) }
		if prefers("1s500ms", "1.5s") || prefers("5us", "5µs") {
			fit = withoutFraction
		}
	}
	// A rule may allow only a narrow range, which has none of the samples.
	isWritable := isByRule
	for _, sample := range sampleDurations {
		switch {
		case accepts(fit.write(sample)):
			isWritable = true
		case slices.ContainsFunc(spellingsOf(sample), accepts):
			return noDuration
		}
	}
	if !isWritable {
		return noDuration
	}
	return fit
}

// sampleDurations have each form that Go writes from a millisecond up. A schema that allows one of
// them in some spelling must allow it in ours. One that takes 90s and refuses 1m30s keeps its string.
var sampleDurations = []time.Duration{
	250 * time.Millisecond, 1500 * time.Millisecond, 90500 * time.Millisecond,
	time.Second, 30 * time.Second, 90 * time.Second, 5 * time.Minute, 45 * time.Minute,
	time.Hour, 90 * time.Minute, 12*time.Hour + 34*time.Minute + 56*time.Second, 24 * time.Hour, 8760 * time.Hour,
}

// write spells a duration as templates/jsoncodec will.
func (fit durationFit) write(span time.Duration) string {
	if fraction := span % time.Second; fit == withoutFraction && fraction != 0 && fraction != span {
		return (span - fraction).String() + fraction.String()
	}
	return span.String()
}

// spellingsOf returns the ways in which a person would write a duration: 90m, 1.5h, 1h30m and so on.
func spellingsOf(span time.Duration) (spellings []string) {
	var parts strings.Builder
	rest := span
	for _, name := range []string{"h", "m", "s", "ms"} {
		unit, _ := time.ParseDuration("1" + name)
		if (10*span)%unit == 0 {
			spellings = append(spellings, strconv.FormatFloat(float64(span)/float64(unit), 'f', -1, 64)+name)
		}
		if rest >= unit {
			fmt.Fprintf(&parts, "%d%s", rest/unit, name)
			rest %= unit
		}
	}
	return append(spellings, parts.String())
}
