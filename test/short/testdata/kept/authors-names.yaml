# As gen migrate writes it for authors whose v1beta1 has "type Plan v1.Plan".
version: 1
groups:
  example.com:
    kinds:
      v1/Plan: example.com/v1:plan
      v1beta1/Plan: example.com/v1beta1:plan
packages:
  example.com/v1:
    from: example.com/plans/api/v1
    types:
      plan:
        name: Plan
        list: PlanList
        fields:
          spec: Spec plan-spec always
      plan-spec:
        name: PlanSpec
        fields:
          <corev1.VolumeSource>: inline emptyDir
          secretRef: SecretRef *reference omitempty
          configRef: ConfigRef *reference omitempty
          selector: Selector *metav1.LabelSelector omitempty
          size: Size *string omitempty
      reference:
        name: Reference
        fields:
          name: Name string omitempty
          port: Port *metav1.Time omitempty
  example.com/v1beta1:
    from: example.com/plans/api/v1beta1
    types:
      plan:
        name: Plan
        list: PlanList
        is: example.com/v1:plan
