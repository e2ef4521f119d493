package example

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/crdloom/crdloom/internal/naming"
	"github.com/crdloom/crdloom/internal/schema"
	"github.com/crdloom/crdloom/internal/schema/crossplane"
)

// A field loses crowding for each field that its object has already, and nesting for
// each level down. Below minScore it is shown only where its object would be empty.
const crowding, nesting, minScore = 0.75, 1.0, 1.5

// candidate is a field with the weight of the evidence that it is a main one.
type candidate struct {
	node  *schema.Node
	score float64
}

// ranker weighs the fields of one kind.
type ranker struct {
	kind *schema.Kind
	// listed are the fields on the way to a printer column, a selectable field or the scale.
	listed map[*schema.Node]bool
	// referring are the fields that Crossplane can fill from another resource.
	referring map[*schema.Node]bool
	ranked    map[*schema.Node][]candidate
}

func newRanker(kind *schema.Kind) *ranker {
	r := &ranker{kind: kind, listed: map[*schema.Node]bool{}, referring: map[*schema.Node]bool{}, ranked: map[*schema.Node][]candidate{}}
	for _, path := range listedPaths(kind) {
		for node := kind.Schema.Lookup(subscript.ReplaceAllString(path, "")); node != nil; node = node.Parent {
			r.listed[node] = true
		}
	}
	for _, reference := range crossplane.References(kind) {
		r.referring[reference.Field] = true
	}
	return r
}

// candidates returns the fields of an object that an example may show, the best first.
func (r *ranker) candidates(holder *schema.Node) []candidate {
	all, isKnown := r.ranked[holder]
	if isKnown || holder.Type != schema.Struct {
		return all
	}
	mentions := r.mentionsIn(holder)
	for _, node := range holder.Properties {
		if isShowable(r.kind, node) {
			score := points(8, r.listed[node]) + points(3, r.referring[node])
			all = append(all, candidate{node, score + mentions.score(node) + r.keyScore(node) + r.shapeScore(node) + descriptionScore(node)})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	r.ranked[holder] = all
	return all
}

// mentions are what the rest of a kind says of one object's fields.
type mentions struct {
	// inRules has the keys that the CEL rules of the object read.
	inRules map[string]bool
	// above has the words of the kind's description and the object's.
	above map[string]bool
	// beside counts the descriptions of the object's fields that have a word, each field's own key aside.
	beside map[string]int
}

func (r *ranker) mentionsIn(holder *schema.Node) mentions {
	m := mentions{inRules: map[string]bool{}, beside: map[string]int{}}
	for _, rule := range holder.Rules {
		for _, path := range mentionedPaths(holder, rule.Rule) {
			m.inRules[path[0]] = true
		}
	}
	m.above = wordsOf(r.kind.Schema.Description + " " + holder.Description + " " + holder.Outermost().Description)
	for _, node := range holder.Properties {
		if !isShowable(r.kind, node) {
			continue
		}
		for word := range wordsOf(node.Description) {
			if word != stem(node.Key) {
				m.beside[word]++
			}
		}
	}
	return m
}

var subscript = regexp.MustCompile(`\[[^\]]*\]`)

func listedPaths(kind *schema.Kind) []string {
	paths := slices.Clone(kind.SelectableFields)
	for _, column := range kind.Columns {
		paths = append(paths, column.JSONPath)
	}
	if kind.Scale != nil {
		paths = append(paths, kind.Scale.SpecReplicasPath)
	}
	return paths
}

func (m mentions) score(node *schema.Node) float64 {
	// A description says "backends" for backendRefs, and "pods" for podSelector.
	key := stem(node.Key)
	subject := stem(strings.TrimSuffix(strings.TrimSuffix(key, "ref"), "selector"))
	isNamedAbove := m.above[key] || m.above[subject] || m.above[subject+"ing"]
	return points(1.5, m.inRules[node.Key]) + points(2, isNamedAbove) + min(0.5*float64(m.beside[key]), 1.5)
}

// Kubernetes' conventions give these keys the same weight in any API.
var (
	centralKeys = wordsOf(`name key value spec template selector matchLabels replicas image version size type url host hostname address endpoint
		port path schedule location region zone source target destination requests`)
	// marginalKeys tune a pod or a connection, or only label something.
	marginalKeys = wordsOf(`affinity tolerations nodeSelector securityContext podSecurityContext topologySpreadConstraints priorityClassName
		initContainers ephemeralContainers sidecars volumes volumeMounts imagePullSecrets imagePullPolicy dnsConfig dnsPolicy hostAliases env envFrom
		livenessProbe readinessProbe startupProbe lifecycle matchExpressions claims metadata annotations labels tags finalizers namespace taints
		uid resourceVersion fieldPath project paused suspend logLevel tls tlsConfig authorization basicAuth oauth2 proxy`)
	// marginalWords start the keys of what is added to the main fields: extraArgs.
	marginalWords = wordsOf("additional extra custom override disable disabled skip insecure force")
)

// keyScore prefers short, usual keys. In a Cluster, clusterName counts as name.
func (r *ranker) keyScore(node *schema.Node) float64 {
	words := naming.WholeWords(node.Key)
	if len(words) > 1 && strings.HasSuffix(strings.ToLower(r.kind.Name), strings.ToLower(words[0])) {
		words = words[1:]
	}
	if len(words) > 1 && isReference(node) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return 0
	}
	key, first, last := stem(strings.Join(words, "")), stem(words[0]), stem(words[len(words)-1])
	return 2.5 - 0.75*float64(len(words)-1) + points(1, centralKeys[key]) + points(1, centralKeys[key] || centralKeys[last]) +
		points(0.5, key == stem("name")) + points(2.5, isReference(node)) - points(5, marginalKeys[key]) - points(3, marginalWords[first])
}

// isReference reports whether a field names another object, a Secret aside.
func isReference(node *schema.Node) bool {
	key := stem(node.Key)
	return strings.HasSuffix(key, "ref") && !strings.Contains(key, "secret") && node.Innermost().Find("name") != nil
}

// shapeScore prefers a list of objects, or a field with a known value, to a switch or an arbitrary text.
func (r *ranker) shapeScore(node *schema.Node) float64 {
	switch held := node.Innermost(); {
	case held.Type == schema.Boolean:
		return -2.5
	case held.Type == schema.Struct:
		return points(1, node.Type == schema.List) + points(1, node.Default != nil) + r.contentScore(held)
	case node.Type == schema.Map:
		return -1
	default:
		return points(0.5, len(held.Enum) > 0 || len(describedValues(node)) > 0)
	}
}

// contentScore prefers a large object, unless it requires much or has no field that stands out.
func (r *ranker) contentScore(object *schema.Node) float64 {
	const large, fewRequired = 30, 2
	size := 0
	object.Walk(func(*schema.Node) bool { size++; return size < large })
	standsOut := func(node *schema.Node) bool {
		return node.Required || r.keyScore(node) >= 3 || node.Type == schema.List
	}
	return math.Log2(float64(min(size, large)))/5 - 0.5*float64(max(0, len(object.RequiredKeys)-fewRequired)) -
		points(2, !slices.ContainsFunc(object.Properties, standsOut))
}

var saysRequired = regexp.MustCompile(`(^|\. |\n)[(+]?required[).:]`)

// descriptionScore goes by the opening, which says whether a field is needed or is only an addition.
func descriptionScore(node *schema.Node) float64 {
	opening := strings.ToLower(node.Description[:min(len(node.Description), 80)])
	has := func(word string) bool { return strings.Contains(opening, word) }
	return points(3, has("required") && saysRequired.MatchString(opening)) - points(3, has("additional") || has("extra ") || has("overrid") || has("advanced"))
}

func points(weight float64, applies bool) float64 {
	if applies {
		return weight
	}
	return 0
}
