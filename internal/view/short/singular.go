package short

import "strings"

// These rules are for the keys of APIs. A library of English inflections would slow every
// start of gen by a fifth, and would still turn DNS into DN.

// unchangedWords end in s, and keep it in the name of a type.
var unchangedWords = wordSet(`tls mtls dns cors aws gcs kms os nfs ecs eks aks rds sqs sns tcps https ntfs cephfs glusterfs redis kubernetes
	postgres kinesis series alias canvas chaos qos jenkins thanos nats settings credentials options details analysis basis axis has`)

// pluralEndings pairs each ending with that of the singular. The first that fits applies.
var pluralEndings = [][2]string{
	{"children", "child"}, {"indices", "index"}, {"matrices", "matrix"}, {"analyses", "analysis"}, {"aliases", "alias"},
	{"statuses", "status"}, {"buses", "bus"}, {"prometheuses", "prometheus"}, {"caches", "cache"}, {"cookies", "cookie"},
	{"cpus", "cpu"}, {"gpus", "gpu"}, {"skus", "sku"}, {"us", "us"}, {"ss", "ss"},
	{"sses", "ss"}, {"shes", "sh"}, {"ches", "ch"}, {"xes", "x"}, {"ies", "y"}, {"s", ""},
}

// singular returns the word for one of a list's items, with the capitals that it had.
func singular(word string) string {
	// All pluralEndings end in one of these letters, and most words do not.
	if strings.TrimRight(word, "sSnN") == word {
		return word
	}
	lower := strings.ToLower(word)
	if unchangedWords[lower] || len(lower) != len(word) || len(word) < 2 {
		return word
	}
	for _, ending := range pluralEndings {
		if stem, found := strings.CutSuffix(lower, ending[0]); found {
			one, same := stem+ending[1], 0
			for same < len(one) && one[same] == lower[same] {
				same++
			}
			return word[:same] + one[same:]
		}
	}
	return word
}
