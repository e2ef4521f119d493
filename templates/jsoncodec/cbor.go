package jsoncodec

import (
	"errors"

	"k8s.io/apimachinery/pkg/runtime"
)

// Before v0.34, apimachinery's CBOR serializer refuses a type that has only JSON methods.
// RawExtension translates between the two. Its methods are looked up at run time, since v0.30 lacks them.

type cborCodec interface {
	MarshalCBOR() ([]byte, error)
	UnmarshalCBOR(data []byte) error
}

var errNoCBOR = errors.New("CBOR needs k8s.io/apimachinery v0.31 or later")

// MarshalCBOR is Marshal for CBOR.
func MarshalCBOR[Struct any](in *Struct) ([]byte, error) {
	data, err := Marshal(in)
	if err != nil {
		return nil, err
	}
	if translator, found := any(&runtime.RawExtension{Raw: data}).(cborCodec); found {
		return translator.MarshalCBOR()
	}
	return nil, errNoCBOR
}

// UnmarshalCBOR is Unmarshal for CBOR.
func UnmarshalCBOR[Struct any](data []byte, out *Struct) error {
	var raw runtime.RawExtension
	translator, found := any(&raw).(cborCodec)
	if !found {
		return errNoCBOR
	}
	if err := translator.UnmarshalCBOR(data); err != nil {
		return err
	}
	data, err := raw.MarshalJSON()
	if err != nil {
		return err
	}
	return Unmarshal(data, out)
}
