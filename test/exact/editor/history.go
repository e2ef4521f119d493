package editor

// History is what the editor knows of one value and a codec has to guess: above
// all, where each item of a list came from.
type History struct {
	Members map[string]*History `json:",omitempty"`
	// Items are in the order that the list has now.
	Items []*History `json:",omitempty"`
	// Origin is the index that an item was read at, unless it IsNew.
	Origin int  `json:",omitempty"`
	IsNew  bool `json:",omitempty"`
	// IsReplaced says that the value, or one around it, was assigned whole.
	IsReplaced bool `json:",omitempty"`
	// Edits counts those of the value and of all inside it.
	Edits int `json:",omitempty"`
}

// Member returns the history of a field or map entry.
func (h *History) Member(key string) *History {
	if h.Members == nil {
		h.Members = map[string]*History{}
	}
	if h.Members[key] == nil {
		h.Members[key] = &History{IsReplaced: h.IsReplaced}
	}
	return h.Members[key]
}

// ItemsOf returns the history of each item of a list that has this length.
func (h *History) ItemsOf(length int) []*History {
	for i := len(h.Items); i < length; i++ {
		h.Items = append(h.Items, &History{Origin: i, IsNew: h.IsReplaced, IsReplaced: h.IsReplaced})
	}
	return h.Items
}

func (h *History) replace() {
	h.Members, h.Items, h.IsReplaced = nil, nil, true
}
