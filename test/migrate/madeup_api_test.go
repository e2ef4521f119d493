package migrate_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const leftMark = " // left"

type object = map[string]any

// part is an entry of testdata/madeup/parts.yaml. It has either a Type or Fields.
type part struct {
	// Declares is Go for the authors' package.
	Declares string `json:"declares"`
	// JSON has values of Type, or objects with the keys of Fields.
	JSON []any `json:"json"`

	// Type is that of a field, which gets a random tag with Option. Unless Bare is set, it may be put in a pointer, a list or a map.
	Type   string   `json:"type"`
	Option string   `json:"option"`
	Bare   bool     `json:"bare"`
	Schema object   `json:"schema"`
	Values []string `json:"values"`
	// StandIn is set if the field is generated with another type. It says what omitempty drops of Type: nilable, scalar or never empty.
	StandIn string `json:"standIn"`

	// Fields are lines of a struct, and Sets are a caller's statements on "it", which is that struct.
	Fields     string   `json:"fields"`
	Properties object   `json:"properties"`
	Sets       []string `json:"sets"`
}

func (p part) isSpecial() bool { return p.StandIn != "" || strings.Contains(p.Declares, leftMark) }

// structure is a made-up struct: its Go, its schema, a caller's statements that fill it, and a value in JSON.
type structure struct {
	fields, sets         []string
	properties, document object
	required             []string
}

func (s *structure) source() string { return "struct {\n" + strings.Join(s.fields, "\n") + "\n}" }

func (s *structure) schema() object {
	return object{"type": "object", "properties": s.properties, "required": append([]string{}, s.required...)}
}

// inventor makes up structs. Their source names the authors' packages v1 and common.
type inventor struct {
	*rand.Rand
	// ordinary parts are dealt in rounds, so that a short run uses each.
	ordinary     []part
	dealt, named int
	// declared and shared are the declarations so far, for the kind's package and for common.
	declared, shared []string
}

func pick[Item any](in *inventor, items ...Item) Item { return items[in.IntN(len(items))] }

func (in *inventor) oneIn(n int) bool { return in.IntN(n) == 0 }

func (in *inventor) name(stem string) string {
	in.named++
	return stem + strconv.Itoa(in.named)
}

func (in *inventor) deal() part {
	i := in.dealt % len(in.ordinary)
	if i == 0 {
		in.Shuffle(len(in.ordinary), func(a, b int) { in.ordinary[a], in.ordinary[b] = in.ordinary[b], in.ordinary[a] })
	}
	in.dealt++
	return in.ordinary[i]
}

// structure makes up a struct, with others up to depth levels below it.
func (in *inventor) structure(depth int) *structure {
	s := &structure{properties: object{}, document: object{}}
	for _, name := range []string{"Same", "Other"} {
		if in.oneIn(2) {
			in.addRival(s, name)
		}
	}
	for range 1 + in.IntN(3) {
		switch {
		case depth == 0 || in.oneIn(3):
			in.add(s, in.deal(), true)
		case in.oneIn(3):
			in.addNested(s, in.structure(depth-1))
		default:
			in.addEmbedded(s, in.structure(depth-1))
		}
	}
	return s
}

// addRival adds a field whose key other fields may have too, in this struct or in one that it embeds.
func (in *inventor) addRival(s *structure, name string) {
	key := pick(in, "", "", "Same", "Same", "same")
	// Two of one struct that tie are among the parts.
	if key != "" && strings.Contains(strings.Join(s.fields, ""), `json:"`+key) {
		key = ""
	}
	tag := "`json:\"" + key + pick(in, "", ",omitempty") + "\"`"
	s.fields, s.sets = append(s.fields, name+" string "+tag), append(s.sets, fmt.Sprintf("it.%s = %q", name, in.name("rival")))
	if key == "" {
		key = name
	}
	s.properties[key] = object{"type": "string"}
}

// add adds a part. Unless isUsed is set, the caller does not name its field.
func (in *inventor) add(s *structure, p part, isUsed bool) {
	number := in.name("")
	replacements, home := []string{"Xx", number, "xx", number}, &in.declared
	if strings.HasPrefix(p.Type, "v1.") && in.oneIn(4) {
		replacements, home = append(replacements, "v1.", "common.", "metav1.", "metav1."), &in.shared
	}
	var own part
	if err := json.Unmarshal([]byte(strings.NewReplacer(replacements...).Replace(mustEncode(p))), &own); err != nil {
		panic(err)
	}
	*home = append(*home, own.Declares)
	if own.Type != "" {
		in.addField(s, own, isUsed)
		return
	}
	s.fields, s.sets = append(s.fields, own.Fields), append(s.sets, own.Sets...)
	maps.Copy(s.properties, own.Properties)
	for _, document := range own.JSON {
		maps.Copy(s.document, document.(object))
	}
}

func (in *inventor) addField(s *structure, p part, isUsed bool) {
	name, goType, schema, value, document := in.name("Field"), p.Type, maps.Clone(p.Schema), pick(in, p.Values...), pick(in, p.JSON...)
	switch wrapper := in.IntN(6); {
	case p.Bare || wrapper > 2:
	case wrapper == 0:
		goType, value = "*"+goType, fmt.Sprintf("&[]%s{%s}[0]", goType, value)
	case wrapper == 1:
		goType, schema, document = "[]"+goType, object{"type": "array", "items": schema}, []any{document}
		value = goType + "{" + value + "}"
	default:
		goType, schema, document = "map[string]"+goType, object{"type": "object", "additionalProperties": schema}, object{"a": document}
		value = goType + `{"a": ` + value + "}"
	}
	key, options := strings.ToLower(name), pick(in, "", ",omitempty", ",omitempty", ",omitzero", ",omitempty,omitzero")
	switch {
	case options == "" && in.oneIn(2):
		s.required = append(s.required, key)
	case in.oneIn(5):
		schema["default"] = document
	case in.oneIn(8):
		schema["nullable"] = true
	}
	field, set := fmt.Sprintf("%s %s `json:%q`", name, goType, strings.TrimSuffix(key+options+","+p.Option, ",")), "it."+name+" = "+value
	if p.StandIn != "" {
		set += leftMark
		isOmitted := strings.Contains(options, "omitzero") || options != "" && p.StandIn == "scalar"
		if goType == p.Type && p.StandIn != "nilable" && !isOmitted {
			field += leftMark
		}
	}
	s.fields, s.properties[key] = append(s.fields, field), schema
	if isUsed {
		s.sets = append(s.sets, set)
	}
	if !in.oneIn(5) {
		s.document[key] = document
	}
}

func (in *inventor) declare(name, source string) string {
	in.declared = append(in.declared, "type "+name+" "+source)
	return name
}

var itPrefix = regexp.MustCompile(`\bit\.`)

// setsBelow returns the statements that fill a struct, for where it is reached by a path.
func setsBelow(path string, s *structure) (sets []string) {
	for _, set := range s.sets {
		sets = append(sets, itPrefix.ReplaceAllLiteralString(set, path+"."))
	}
	return sets
}

func (in *inventor) addNested(s, inner *structure) {
	name, goType := in.name("Nested"), inner.source()
	path, schema, document, isNamed := "it."+name, inner.schema(), any(inner.document), !in.oneIn(5)
	if isNamed {
		goType = in.declare(in.name("Struct"), goType)
		if declaration := pick(in, "", "", "= "+goType, goType); declaration != "" {
			goType = in.declare(in.name("Struct"), declaration)
		}
	}
	switch wrapper := in.IntN(5); {
	case !isNamed || wrapper > 2:
	case wrapper == 0:
		s.sets, goType = append(s.sets, path+" = new(v1."+goType+")"), "*"+goType
	case wrapper == 1:
		s.sets, goType, path = append(s.sets, path+" = make([]v1."+goType+", 1)"), "[]"+goType, path+"[0]"
		schema, document = object{"type": "array", "items": schema}, []any{document}
	default:
		s.sets, goType, path = append(s.sets, path+" = map[string]*v1."+goType+`{"a": {}, "b": nil}`), "map[string]*"+goType, path+`["a"]`
		schema, document = object{"type": "object", "additionalProperties": schema}, object{"a": document}
	}
	key := strings.ToLower(name)
	s.fields = append(s.fields, fmt.Sprintf("%s %s `json:%q`", name, goType, key+pick(in, "", ",omitempty", ",omitzero")))
	s.sets, s.properties[key], s.document[key] = append(s.sets, setsBelow(path, inner)...), schema, document
}

func (in *inventor) addEmbedded(s, inner *structure) {
	isExported, star, key := !in.oneIn(3), pick(in, "", "", "*"), pick(in, "", "", "", in.name("key"))
	name := in.declare(in.name(map[bool]string{false: "hidden", true: "Embedded"}[isExported]), inner.source())
	options := pick(in, "", ",inline", ",omitempty")
	s.fields = append(s.fields, star+name+pick(in, " `json:\""+key+options+"\"`", " `json:\""+key+options+"\" yaml:\",inline\"`"))
	// A caller can neither set an unexported pointer, nor decode into it.
	isFilled := isExported || star == ""
	if key == "" {
		maps.Copy(s.properties, inner.properties)
	} else {
		s.properties[key] = inner.schema()
	}
	if isFilled && key == "" {
		maps.Copy(s.document, inner.document)
	} else if isFilled {
		s.document[key] = inner.document
	}
	switch {
	case isExported && star != "" && in.oneIn(3), !isFilled:
	case isExported && star != "":
		s.sets = append(append(s.sets, "it."+name+" = new(v1."+name+")"), setsBelow("it."+name, inner)...)
	case isExported:
		s.sets = append(s.sets, setsBelow("it."+name, inner)...)
	default:
		// These names are not unique, so without the struct's name they may mean another field.
		s.sets = append(s.sets, slices.DeleteFunc(slices.Clone(inner.sets), regexp.MustCompile(`it\.(Same|Other)\b`).MatchString)...)
	}
	// encoding/json panics when it meets the key of a nil pointer to an unexported struct.
	if !isFilled && key != "" {
		s.fields[len(s.fields)-1] = star + name + " `json:\"" + key + ",omitempty\"`"
	}
}

func mustEncode(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}
