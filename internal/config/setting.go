package config

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/crdloom/crdloom/internal/diag"
)

// Setting is one field of an options struct, as a flag. Its tags say all that
// the command line, the config and the config's JSON Schema need:
//
//	flag    the flag's name, and after a comma the word that stands for its value
//	yaml    the config's key
//	doc     the one description of both
//	enum    the values allowed, the default first
//	default "true" for a switch that is on unless it is given
//	path    "true" for a path that the config gives relative to itself
//	remembered  "true" for an option that an output folder keeps
//	commas  "true" for a list whose flag takes several values joined by commas
//
// It implements pflag.Value.
type Setting struct {
	Flag, Placeholder, Doc string
	Choices                []string

	field reflect.StructField
	value reflect.Value
	// given is nil if the options struct does not implement tracksGiven.
	given *given
}

// given has a bit for each field that a flag or a key has set, so that --reuse-k8s=false
// differs from no flag. It is not a map, so that options stay comparable with ==.
type given uint64

// tracksGiven is an options struct with a switch that a flag can turn off.
type tracksGiven interface{ givenOptions() *given }

// Settings lists the flags of an options struct.
func Settings[Options any](options *Options) []Setting {
	return settingsOf(reflect.ValueOf(options).Elem())
}

// Overlay returns base with each option that over gives, one by one.
func Overlay[Options any](base, over Options) Options {
	targets := Settings(&base)
	for i, setting := range Settings(&over) {
		if setting.isGiven() {
			targets[i].value.Set(setting.value)
			targets[i].markGiven()
		}
	}
	return base
}

// WithDefaults checks each option that has a list of choices, and gives an empty one the first.
// It also turns on the switches whose default is true.
func WithDefaults[Options any](options Options, diags *diag.List) Options {
	for _, setting := range Settings(&options) {
		switch value := setting.String(); {
		case setting.field.Tag.Get("default") == "true" && !setting.isGiven():
			setting.value.SetBool(true)
		case setting.Choices == nil:
		case value == "":
			setting.value.SetString(setting.Choices[0])
		case !slices.Contains(setting.Choices, value):
			diags.Errorf(diag.Position{}, "--%s is %q; it must be one of %s", setting.Flag, value, strings.Join(setting.Choices, ", "))
		}
	}
	return options
}

func settingsOf(options reflect.Value) []Setting {
	var marks *given
	if tracker, tracks := reflect.TypeAssert[tracksGiven](options.Addr()); tracks {
		marks = tracker.givenOptions()
	}
	var settings []Setting
	for field, value := range options.Fields() {
		setting := Setting{Doc: field.Tag.Get("doc"), Choices: choicesOf(field), field: field, value: value, given: marks}
		setting.Flag, setting.Placeholder, _ = strings.Cut(field.Tag.Get("flag"), ",")
		if setting.Flag != "" {
			settings = append(settings, setting)
		}
	}
	return settings
}

func choicesOf(field reflect.StructField) []string {
	if enum := field.Tag.Get("enum"); enum != "" {
		return strings.Split(enum, ",")
	}
	return nil
}

// IsSwitch reports whether the flag needs no value.
func (s Setting) IsSwitch() bool {
	return s.field.Type == reflect.TypeFor[bool]() || s.field.Type == reflect.TypeFor[*bool]()
}

// Type is the word that stands for the flag's value in the help.
func (s Setting) Type() string {
	switch {
	case s.IsSwitch():
		return "bool"
	case s.Choices != nil:
		return strings.Join(s.Choices, "|")
	default:
		return s.Placeholder
	}
}

// String returns the value of a setting that is a string.
func (s Setting) String() string {
	text, _ := s.value.Interface().(string)
	return text
}

// Set takes the flag's value from the command line.
func (s Setting) Set(text string) (err error) {
	switch value := s.value.Addr().Interface().(type) {
	case *bool:
		*value, err = strconv.ParseBool(text)
	case **bool:
		*value = new(false)
		**value, err = strconv.ParseBool(text)
	case interface{ Set(string) error }:
		err = value.Set(text)
	case *[]string:
		if s.field.Tag.Get("commas") == "true" {
			*value = append(*value, strings.FieldsFunc(text, func(r rune) bool { return r == ',' })...)
		} else {
			*value = append(*value, text)
		}
	default:
		s.value.SetString(text)
	}
	s.markGiven()
	return err
}

func setFlag(command string, settings []Setting, flag, value string) error {
	for _, setting := range settings {
		if setting.Flag == flag {
			return setting.Set(value)
		}
	}
	return fmt.Errorf("gen %s has no flag --%s", command, flag)
}

func (s Setting) markGiven() {
	if s.given != nil {
		*s.given |= 1 << s.field.Index[0]
	}
}

func (s Setting) isGiven() bool {
	return !s.value.IsZero() || s.given != nil && *s.given&(1<<s.field.Index[0]) != 0
}

func (s Setting) isPath() bool { return s.field.Tag.Get("path") == "true" }

// text returns the value of a switch or a string. A path starts from dir.
func (s Setting) text(dir string) string {
	if s.isPath() {
		return Relative(dir, s.String())
	}
	return fmt.Sprint(reflect.Indirect(s.value))
}

// Key is one option as a config has it.
type Key struct {
	Name, Value string
	IsSwitch    bool
}

// Keys returns the options that are given, for a config in dir.
func (t Types) Keys(dir string) (keys []Key) {
	for _, setting := range Settings(&t) {
		if setting.isGiven() && (setting.IsSwitch() || setting.String() != "") {
			keys = append(keys, Key{setting.field.Tag.Get("yaml"), setting.text(dir), setting.IsSwitch()})
		}
	}
	return keys
}

// Relative returns a path from the command line as a file in dir would give it.
func Relative(dir, path string) string {
	dir, _ = filepath.Abs(dir)
	absolute, _ := filepath.Abs(path)
	if relative, err := filepath.Rel(dir, absolute); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// resolvePaths makes the paths among a target's options start from the config's folder.
func (c *Config) resolvePaths(options reflect.Value) {
	for _, setting := range settingsOf(options) {
		if path := setting.String(); path != "" && setting.isPath() {
			setting.value.SetString(c.Path(path))
		}
	}
}
