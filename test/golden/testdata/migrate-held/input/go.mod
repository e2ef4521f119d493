module example.com/house

go 1.26

require (
	example.com/lamps v0.0.0
	k8s.io/apimachinery v0.37.2
)

replace example.com/lamps => ./_lamps

replace k8s.io/apimachinery => ./_apimachinery
