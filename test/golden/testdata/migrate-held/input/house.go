package house

import (
	lampsv1 "example.com/lamps/api/v1"
	"example.com/lamps/dimmer"
)

var hall lampsv1.Lamp

var atNight = dimmer.Dim
