module example.com/shop

require k8s.io/apimachinery v0.30.3
