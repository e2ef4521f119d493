package v1

type (
	TypeMeta   struct{}
	ObjectMeta struct{}
	ListMeta   struct{}
)

func (*ObjectMeta) DeepCopyInto(*ObjectMeta) {}
