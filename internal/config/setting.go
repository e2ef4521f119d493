package config

import (
	"reflect"
	"strconv"
	"strings"
)

// Setting is one field of an options struct, as a flag. Its tags say all that
// the command line, the config and the config's JSON Schema need:
//
//	flag    the flag's name, and after a comma the word that stands for its value
//	yaml    the config's key
//	doc     the one description of both
//	enum    the values allowed, the default first
//	path    "true" for a path that the config gives relative to itself
//	commas  "true" for a list whose flag takes several values joined by commas
//
// It implements pflag.Value.
type Setting struct {
	Flag, Placeholder, Doc string
	Choices                []string

	field reflect.StructField
	value reflect.Value
	// given is nil in a struct that has no use for it.
	given *given
}

// given has a bit for each field that a flag has set, so that --reuse-k8s=false
// differs from no flag. A map would keep callers from comparing their options.
type given uint64

// Settings lists the flags of an options struct.
func Settings[Options any](options *Options) []Setting {
	var marks *given
	if types, isTypes := any(options).(*Types); isTypes {
		marks = &types.given
	}
	return settingsOf(reflect.ValueOf(options).Elem(), marks)
}

func settingsOf(options reflect.Value, marks *given) []Setting {
	var settings []Setting
	for field, value := range options.Fields() {
		setting := Setting{Doc: field.Tag.Get("doc"), Choices: choicesOf(field), field: field, value: value, given: marks}
		if setting.Flag, setting.Placeholder, _ = strings.Cut(field.Tag.Get("flag"), ","); setting.Flag != "" {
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
	if s.given != nil {
		*s.given |= s.bit()
	}
	return err
}

func (s Setting) bit() given { return 1 << s.field.Index[0] }

// resolvePaths makes the paths among a target's options start from the config's folder.
func (c *Config) resolvePaths(options reflect.Value) {
	for _, setting := range settingsOf(options, nil) {
		if path := setting.String(); path != "" && setting.field.Tag.Get("path") == "true" {
			setting.value.SetString(c.Path(path))
		}
	}
}
