package v1alpha1

import (
	"time"

	v1 "example.com/user/edge/edge.example.com/v1"
)

func init() {
	Gateway_Hooks.SpecTimeout.ToHub = func(text string) (int64, error) {
		timeout, err := time.ParseDuration(text)
		return int64(timeout.Seconds()), err
	}
	Gateway_Hooks.SpecTimeout.FromHub = func(seconds int64) (string, error) {
		return (time.Duration(seconds) * time.Second).String(), nil
	}
	Gateway_Hooks.ToHub = func(src *Gateway, dst *v1.Gateway) error {
		dst.Spec.Host = src.Spec.Hostname
		return nil
	}
	Gateway_Hooks.FromHub = func(src *v1.Gateway, dst *Gateway) error {
		dst.Spec.Hostname = src.Spec.Host
		return nil
	}
}
