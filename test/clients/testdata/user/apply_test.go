package user

import (
	"encoding/json"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	comapply "example.com/user/api/client/applyconfiguration/time-sheet.example.com/v1"
	"example.com/user/api/client/clientset"
	"example.com/user/api/client/clientset/fake"
	com "example.com/user/api/time-sheet.example.com/v1"
	org "example.com/user/api/time-sheet.example.org/stable-1"
)

func TestApplyLosesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, client clientset.Interface) {
		people := client.TimeSheetExampleComV1().People("kube-public")
		spec := comapply.PersonSpec().WithAB("odd").WithDays([]string{}...).WithLeave_Null().WithDesks(0).WithWithTitle(false).
			WithAdditionalProperties(map[string]apiextensionsv1.JSON{"badge": {Raw: []byte(`7`)}})
		const want = `"spec":{"a,b":"odd","days":[],"desks":0,"leave":null,"withTitle":false,"badge":7}`
		person := must(people.Apply(t.Context(), comapply.Person("whole", "kube-public").WithSpec(spec), metav1.ApplyOptions{FieldManager: "a"}))
		wantJSON(t, person, want)
		wantJSON(t, must(comapply.ExtractPerson(person, "a")), want)
	})
}

func TestUnsetFieldsAreNotSent(t *testing.T) {
	var none []string
	wantJSON(t, comapply.Person("a", "b").WithSpec(comapply.PersonSpec().WithDays(none...).WithShifts()),
		`{"kind":"Person","apiVersion":"time-sheet.example.com/v1","metadata":{"name":"a","namespace":"b"},"spec":{}}`)
}

func TestManagersShareAListByItsKeys(t *testing.T) {
	onBoth(t, func(t *testing.T, client clientset.Interface) {
		people := client.TimeSheetExampleComV1().People("kube-public")
		person := func() *comapply.PersonApplyConfiguration { return comapply.Person("shared", "kube-public") }
		for _, name := range []string{"early", "late"} {
			shift := comapply.PersonShifts().WithName(name).WithHours(8)
			must(people.Apply(t.Context(), person().WithFinalizers("example.com/"+name).WithSpec(comapply.PersonSpec().WithShifts(shift)), metav1.ApplyOptions{FieldManager: name}))
		}
		got := must(people.ApplyStatus(t.Context(), person().WithStatus(comapply.PersonStatus().WithPhase("Busy")), metav1.ApplyOptions{FieldManager: "status"}))
		if len(got.Spec.Shifts) != 2 || len(got.Finalizers) != 2 || *got.Status.Phase != "Busy" {
			t.Fatalf("got %s", must(json.Marshal(got)))
		}
		late := must(comapply.ExtractPerson(got, "late"))
		if len(late.Spec.Shifts) != 1 || *late.Spec.Shifts[0].Name != "late" || len(late.Finalizers) != 1 || late.Status != nil {
			t.Errorf("extracted %s", must(json.Marshal(late)))
		}
		wantJSON(t, must(comapply.ExtractPersonStatus(got, "status")), `"namespace":"kube-public"},"status":{"phase":"Busy"}}`)
	})
}

func TestScale(t *testing.T) {
	people := server().TimeSheetExampleComV1().People("kube-public")
	must(people.Create(t.Context(), &com.Person{ObjectMeta: metav1.ObjectMeta{Name: "scaled"}, Spec: com.PersonSpec{Desks: new(int32(1))}}, metav1.CreateOptions{}))
	scale := must(people.GetScale(t.Context(), "scaled", metav1.GetOptions{}))
	scale.Spec.Replicas += 2
	must(people.UpdateScale(t.Context(), "scaled", scale, metav1.UpdateOptions{}))
	wantJSON(t, must(people.Get(t.Context(), "scaled", metav1.GetOptions{})), `"desks":3`)
}

func TestFakesFindTheObjectsThatTheyStartWith(t *testing.T) {
	person, parcel := &com.Person{ObjectMeta: metav1.ObjectMeta{Name: "a", Namespace: "n"}}, &org.Package{ObjectMeta: metav1.ObjectMeta{Name: "b"}}
	for _, client := range []*fake.Clientset{fake.NewClientset(person, parcel), fake.NewSimpleClientset(person, parcel)} {
		wantJSON(t, must(client.TimeSheetExampleComV1().People("n").List(t.Context(), metav1.ListOptions{})), `"name":"a"`)
		wantJSON(t, must(client.TimeSheetExampleOrgStable1().Packages().List(t.Context(), metav1.ListOptions{})), `"name":"b"`)
		if !client.Actions()[0].Matches("list", "people") {
			t.Errorf("recorded %v", client.Actions()[0])
		}
	}
}
