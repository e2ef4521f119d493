package reuse

import (
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/crdloom/crdloom/internal/seeded"
)

func TestWhichStringsAreDurations(t *testing.T) {
	const anyUnit = `^([0-9]+(\.[0-9]+)?(ns|us|µs|ms|s|m|h))+$`
	pattern := func(text string) string { return "pattern: " + strconv.Quote(text) }
	rule := func(text string) string { return "x-kubernetes-validations: [{rule: " + strconv.Quote(text) + "}]" }
	for keywords, want := range map[string]durationFit{
		pattern(anyUnit): asGoWrites,
		pattern(`^(0|-?(\d+(\.\d*)?(ms|s|m|h))+)$`):                                   asGoWrites,
		pattern(`^([0-9]+(s|m|h))+$`):                                                 asGoWrites,
		pattern(`^((([0-9]+(h|m))|([0-9]+h[0-9]+m))(0s)?)$`):                          asGoWrites,
		pattern(`^([0-9]+(s|m|h))*$`) + ", minLength: 1":                              asGoWrites,
		pattern(`^([0-9]{1,5}(h|m|s|ms)){1,4}$`):                                      withoutFraction,
		pattern(`^([0-9]+(\.[0-9]+)?(ns|us|ms|s|m|h))+$`):                             withoutFraction,
		rule(`duration(self) >= duration('1s')`):                                      asGoWrites,
		rule(`duration(self).getSeconds() % 7 == 3`):                                  asGoWrites,
		rule(`self != '' && duration(self) > duration('0s')`):                         asGoWrites,
		rule(`!(duration(self) < duration('1s') || duration(self) > duration('1h'))`): asGoWrites,

		// These allow a text that is no duration.
		"description: A duration.":                                     noDuration,
		"format: duration":                                             noDuration,
		pattern(`^(([0-9]+(s|m|h))+|Never)$`):                          noDuration,
		pattern(`^(([0-9]+(s|m|h))+)|(0s)$`):                           noDuration,
		pattern(`^([0-9]+(s|m|h|d))+$`):                                noDuration,
		pattern(`^([0-9]+(s|m|h)?)+$`):                                 noDuration,
		pattern(`^([0-9]+(s|m|h))*$`):                                  noDuration,
		pattern(`([0-9]+(s|m|h))+`):                                    noDuration,
		pattern(`(?m)^([0-9]+(s|m|h))+$`):                              noDuration,
		pattern(`(?i)^([0-9]+(s|m|h))+$`):                              noDuration,
		pattern(`^([0-9]+(.[0-9]+)?(s|m|h))+$`):                        noDuration,
		rule(`self == 'Never' || duration(self) > duration('1s')`):     noDuration,
		rule(`!(self != '' && duration(self) < duration('1s'))`):       noDuration,
		rule(`self == '' ? true : duration(self) > duration('1s')`):    noDuration,
		rule(`duration(self) >= duration(oldSelf)`):                    noDuration,
		rule(`self != 'duration(self)'`):                               noDuration,
		rule(`duration(self) > duration('1s')`) + ", format: duration": noDuration,

		// These refuse what Go writes for a duration that they allow.
		pattern(`^[0-9]+(s|m|h)$`):                                    noDuration,
		pattern(`^([0-9]+(ms|s|m))+$`):                                noDuration,
		pattern(`^[0-9]+h$`):                                          noDuration,
		pattern(anyUnit) + ", maxLength: 4":                           noDuration,
		pattern(anyUnit) + ", enum: [1h]":                             noDuration,
		rule(`duration(self) > duration('1s') && self.endsWith('m')`): noDuration,
	} {
		node := property(t, "x", "properties: {timeout: {type: string, "+keywords+"}}").Property("timeout")
		if got := durationFitOf(node); got != want {
			t.Errorf("%s: got %d, want %d", keywords, got, want)
		}
	}
}

func TestWhichRulesReadADurationAsText(t *testing.T) {
	for rule, want := range map[string]bool{
		`self.timeout in ['1h', '5m']`:                                  true,
		`duration(self.timeout) > duration('1s') && self.timeout != ''`: true,
		`!has(self.timeout) || duration(self.timeout) > duration('1s')`: false,
		`duration(self.?timeout.orValue('1s')) > duration('0s')`:        false,
		`self.timeout == oldSelf.timeout`:                               false,
		`self.timeouts == '1h'`:                                         false,
	} {
		parent := property(t, "x", "properties: {timeout: {type: string}}, x-kubernetes-validations: [{rule: "+strconv.Quote(rule)+"}]")
		if got := IsTextToItsParents(parent.Property("timeout")); got != want {
			t.Errorf("%s: got %t", rule, got)
		}
	}
}

func TestReadingAgreesWithParseDuration(t *testing.T) {
	seeded.Check(t, 20000, func(t *rapid.T) {
		text := rapid.StringOfN(rapid.RuneFrom([]rune("0011..+-smhnuµμd")), 0, 6, -1).Draw(t, "text")
		state := atStart
		for _, c := range text {
			state = state.next(c)
		}
		if _, err := time.ParseDuration(text); state.isComplete() != (err == nil) {
			t.Fatalf("%q ends in state %d, and ParseDuration says %v", text, state, err)
		}
	})
}
