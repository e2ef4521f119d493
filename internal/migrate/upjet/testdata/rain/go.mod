// A provider of our own, written in the forms that upjet and angryjet generate. Nothing compiles it.
module example.com/provider-rain

go 1.26
