package dimmer

func Dim() {}
