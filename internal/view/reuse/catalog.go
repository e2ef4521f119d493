package reuse

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/crdloom/crdloom/internal/view/goapi"
)

// roots hold the types that CRDs embed. Every stable struct of k8s.io/api below them
// can be reused. Of two that fit equally well, the one met first is taken.
var roots = []any{
	corev1.PodTemplateSpec{}, corev1.PersistentVolumeClaim{}, corev1.ServiceSpec{}, corev1.ObjectReference{},
	corev1.PersistentVolumeSpec{}, corev1.Taint{}, corev1.ResourceQuotaSpec{}, corev1.LimitRangeSpec{},
	corev1.LoadBalancerStatus{}, corev1.TopologySelectorTerm{},
	appsv1.DeploymentSpec{}, appsv1.StatefulSetSpec{}, appsv1.DaemonSetSpec{},
	batchv1.CronJobSpec{},
	networkingv1.IngressSpec{}, networkingv1.NetworkPolicySpec{},
	policyv1.PodDisruptionBudgetSpec{},
	autoscalingv2.HorizontalPodAutoscalerSpec{},
	rbacv1.PolicyRule{}, rbacv1.Subject{}, rbacv1.RoleRef{},
}

// structure is a Go struct as encoding/json sees it.
type structure struct {
	goType *goapi.Type
	// members are in the order in which Kubernetes added them.
	members []*member
	byKey   map[string]*member
	// heldUnder has the key of each field of k8s.io/api that has this type, and holders the struct of each.
	heldUnder []string
	holders   []*structure
	// isEmbedded says that another struct has its fields inline.
	isEmbedded bool
	// rank is the structure's index in catalog.all.
	rank int
}

// member is a field of a struct, or of one that it has inline.
type member struct {
	// name is Type.key, with the type that declares the field.
	name string
	key  string
	t    reflect.Type
	// opening is the start of the field's description.
	opening string
	tags    []string
}

// catalog is what reflection finds in the real types.
type catalog struct {
	all    []*structure
	byType map[reflect.Type]*structure
	// having lists, for each key, the structures that have it and can be reused on their own.
	having map[string][]*structure
}

var known = sync.OnceValue(func() *catalog {
	c := &catalog{byType: map[reflect.Type]*structure{}, having: map[string][]*structure{}}
	for _, root := range roots {
		c.add(reflect.TypeOf(root))
	}
	// No root has it, but MetaTypeFor gives it to schemas that may outgrow it.
	c.add(reflect.TypeFor[metav1.Condition]())
	return c
})

func (c *catalog) add(t reflect.Type) *structure {
	t = innermost(t)
	if t.Kind() != reflect.Struct || encodesItself(t) || c.byType[t] != nil {
		return c.byType[t]
	}
	s := &structure{goType: goapi.ImportedType(t.PkgPath(), t.Name()), members: membersOf(t), byKey: map[string]*member{}, rank: len(c.all)}
	c.all, c.byType[t] = append(c.all, s), s
	for _, m := range s.members {
		s.byKey[m.key] = m
		if isOffered(t) || t == reflect.TypeFor[metav1.LabelSelectorRequirement]() {
			c.having[m.key] = append(c.having[m.key], s)
		}
		if held := c.add(m.t); held != nil {
			held.heldUnder, held.holders = append(held.heldUnder, m.key), append(held.holders, s)
		}
	}
	// VolumeSource and its like are also used on their own.
	for field := range t.Fields() {
		if field.Anonymous {
			c.add(field.Type).isEmbedded = true
		}
	}
	return s
}

// isOffered reports whether a type can be reused on its own. Alpha and beta
// packages go away, and every API's conditions look like those of a built-in kind.
func isOffered(t reflect.Type) bool {
	path := t.PkgPath()
	return strings.HasPrefix(path, "k8s.io/api/") && !strings.Contains(path, "alpha") && !strings.Contains(path, "beta") &&
		!strings.HasSuffix(t.Name(), "Condition")
}

func encodesItself(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]())
}

func membersOf(t reflect.Type) []*member {
	var docs map[string]string
	if documented, ok := reflect.New(t).Interface().(interface{ SwaggerDoc() map[string]string }); ok {
		docs = documented.SwaggerDoc()
	}
	fields := slices.SortedStableFunc(t.Fields(), func(a, b reflect.StructField) int { return cmp.Compare(protobufNumber(a), protobufNumber(b)) })
	var members []*member
	for _, field := range fields {
		switch tags := strings.Split(field.Tag.Get("json"), ","); {
		case field.Anonymous && tags[0] == "":
			members = append(members, membersOf(field.Type)...)
		case tags[0] != "-":
			members = append(members, &member{name: t.Name() + "." + tags[0], key: tags[0], t: field.Type, opening: opening(docs[tags[0]]), tags: tags[1:]})
		}
	}
	return members
}

// protobufNumber tells a field's age, since each new one takes the next number.
// TypeMeta has none, and comes first.
func protobufNumber(field reflect.StructField) int {
	for part := range strings.SplitSeq(field.Tag.Get("protobuf"), ",") {
		if number, err := strconv.Atoi(part); err == nil {
			return number
		}
	}
	return 0
}

// isTaggedOptional reports whether the member's tag lets it be left out.
func (m *member) isTaggedOptional() bool {
	return slices.Contains(m.tags, "omitempty") || slices.Contains(m.tags, "omitzero")
}

func (m *member) canBeNil() bool {
	return m.t.Kind() == reflect.Pointer || m.t.Kind() == reflect.Slice || m.t.Kind() == reflect.Map
}

// isAlwaysWritten reports whether encoding adds the key where it was absent.
// omitempty does nothing for a struct.
func (m *member) isAlwaysWritten() bool {
	return !m.isTaggedOptional() || m.t.Kind() == reflect.Struct && !slices.Contains(m.tags, "omitzero")
}

// dropsZero reports whether encoding leaves out an explicit "", 0, false, [] or {}.
func (m *member) dropsZero() bool { return !m.isAlwaysWritten() && m.t.Kind() != reflect.Pointer }
