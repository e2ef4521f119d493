package crossplane

import (
	"fmt"
	"reflect"
	"slices"
)

// lateInitializer fills a resource's unset parameters from Terraform's state.
// Its paths are Go names joined by dots.
type lateInitializer struct {
	// skip are never filled.
	skip []string
	// required are copied even when they are zero, since their blocks need them.
	required []string
}

// skippingSetIn also skips those of the named fields that initProvider sets.
func (l lateInitializer) skippingSetIn(initProvider any, names ...string) lateInitializer {
	fields, _ := terraformFields(reflect.Indirect(reflect.ValueOf(initProvider)))
	for _, field := range fields {
		isEmpty := field.value.IsZero() || isTerraformCollection(field.value) && field.value.Len() == 0
		if !isEmpty && slices.Contains(names, field.goName) {
			l.skip = append(l.skip, field.goName)
		}
	}
	return l
}

// fill reports whether it changed the struct that forProvider points to. Like
// upjet, it does not look inside a parameter that is set.
func (l lateInitializer) fill(forProvider any, state []byte) (changed bool, err error) {
	desired := reflect.ValueOf(forProvider).Elem()
	observed := reflect.New(desired.Type()).Elem()
	if err := decodeTerraform(state, observed); err != nil {
		return false, fmt.Errorf("reading the Terraform state for late initialisation: %w", err)
	}
	l.prune(observed, "")
	fields, _ := terraformFields(desired)
	for _, field := range fields {
		value := observed.FieldByName(field.goName)
		if (value.Kind() == reflect.Pointer || isTerraformCollection(value)) && field.value.IsNil() && !value.IsNil() {
			field.value.Set(value)
			changed = true
		}
	}
	return changed, nil
}

// prune clears what is skipped, and the zero values that Terraform reports for unset attributes.
func (l lateInitializer) prune(value reflect.Value, prefix string) {
	switch value.Kind() {
	case reflect.Pointer:
		l.prune(value.Elem(), prefix)
	case reflect.Slice:
		for _, item := range value.Seq2() {
			l.prune(item, prefix)
		}
	case reflect.Map:
		for key, entry := range value.Seq2() {
			pruned := reflect.New(entry.Type()).Elem()
			pruned.Set(entry)
			l.prune(pruned, prefix)
			value.SetMapIndex(key, pruned)
		}
	default:
		fields, _ := terraformFields(value)
		for _, field := range fields {
			path := prefix + field.goName
			l.prune(field.value, path+".")
			if slices.Contains(l.skip, path) || isUnsetInTerraform(field.value) && !slices.Contains(l.required, path) {
				field.value.SetZero()
			}
		}
	}
}

func isUnsetInTerraform(value reflect.Value) bool {
	if value.Kind() == reflect.Pointer {
		return value.IsNil() || value.Elem().IsZero()
	}
	return isTerraformCollection(value) && value.Len() == 0
}
