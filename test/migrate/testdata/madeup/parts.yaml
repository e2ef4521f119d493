# What made-up APIs are built from. The type part in madeup_api_test.go explains the keys.
# Xx and xx become a number that is unique to each use. A line that ends in "// left" must be listed.

# Scalars
- {type: string, schema: &string {type: string}, values: ['""', '"a<b"'], json: ["", text]}
- {type: bool, schema: {type: boolean}, values: ['true', 'false'], json: [true, false]}
- {type: int, schema: &integer {type: integer}, values: ['0', '-7'], json: [0, 9]}
- {type: uint16, schema: *integer, values: ['0', '65535'], json: [0, 9]}
- {type: rune, schema: &int32 {type: integer, format: int32}, values: ["'a'"], json: [0, 97]}
- {type: float32, schema: &number {type: number}, values: ['0', '0.1', '1e21'], json: [0, 0.5]}
- {type: float64, schema: *number, values: ['0', '1e-7'], json: [0, 0.1]}
- {type: v1.ColourXx, declares: type ColourXx string, schema: {type: string, enum: [red, blue]}, values: ['"red"', '""'], json: [blue]}
- {type: v1.CountXx, declares: type CountXx = int64, schema: *integer, values: ['1 << 60'], json: [0, 3]}
- {type: moodXx, declares: type moodXx string, schema: *string, values: ['"calm"'], json: [glad], bare: true}

# Bytes and collections
- {type: '[]byte', schema: &bytes {type: string, format: byte}, values: ['[]byte("hi")', '[]byte{}'], json: [aGk=, ""]}
- {type: v1.BlobXx, declares: 'type BlobXx []byte', schema: *bytes, values: ['v1.BlobXx("hi")'], json: [aGk=]}
- {type: '[]v1.OctetXx', declares: type OctetXx uint8, schema: *bytes, values: ['[]v1.OctetXx{1, 2}'], json: [AQI=]}
- {type: v1.WordsXx, declares: 'type WordsXx []string', schema: &strings {type: array, items: *string}, values: ['v1.WordsXx{}', '[]string{"a"}'], json: [[], [a]]}
- {type: v1.MaybeXx, declares: 'type MaybeXx *string', schema: *string, values: ['new("a")'], json: [a], bare: true}
- {type: v1.MaybeXx, declares: 'type MaybeXx = *string', schema: *string, values: ['new("a")'], json: [a], bare: true}
- {type: '*v1.MaybeXx', declares: 'type MaybeXx = *string', schema: *string, values: ['nil'], json: [a], bare: true}
- {type: v1.WordsXx, declares: 'type WordsXx = map[string][]string', schema: {type: object, additionalProperties: *strings}, values: ['v1.WordsXx{"a": {"b"}}'], json: [{a: [c]}]}
- {type: 'map[int32]string', schema: &stringMap {type: object, additionalProperties: *string}, values: ['map[int32]string{10: "a", -2: "b"}'], json: [{"1": a}, {}]}
- {type: 'map[v1.SlotXx]string', declares: type SlotXx uint8, schema: *stringMap, values: ['map[v1.SlotXx]string{3: "a"}'], json: [{"1": a}]}
- {type: 'map[v1.KeyXx]string', declares: type KeyXx string, schema: *stringMap, values: ['map[v1.KeyXx]string{"b": "", "a": "x"}'], json: [{a: b}]}
- {type: '**int32', schema: *int32, values: ['nil'], json: [0, 4], bare: true}
- {type: '*[]string', schema: *strings, values: ['&[]string{}', 'new([]string)'], json: [[], [a]], bare: true}

# Types of Go and Kubernetes, and types that are made of them
- {type: json.RawMessage, schema: &any {x-kubernetes-preserve-unknown-fields: true}, values: ['json.RawMessage(`{"b": 1, "a": 2}`)'], json: [[1, x], {a: 1}]}
- {type: json.Number, schema: *number, values: ['"1.50"', '""'], json: [2.5]}
- {type: time.Time, schema: &time {type: string, format: date-time}, values: ['time.Unix(1e9, 5).UTC()'], json: &times ["2024-02-29T12:00:00Z", "2030-06-01T10:00:00.25+02:00"]}
- {type: time.Duration, schema: *integer, values: ['time.Minute'], json: [0, 1000]}
- {type: metav1.Time, schema: *time, values: ['metav1.Unix(1e9, 0)', 'metav1.Time{}'], json: *times}
- {type: metav1.Duration, schema: *string, values: ['metav1.Duration{Duration: time.Hour}', 'metav1.Duration{}'], json: [90m, 0s]}
- {type: resource.Quantity, schema: &intOrString {x-kubernetes-int-or-string: true}, values: ['resource.MustParse("1Gi")'], json: [2, 500m]}
- {type: intstr.IntOrString, schema: *intOrString, values: ['intstr.FromString("5%")', 'intstr.FromInt32(0)'], json: [0, http]}
- {type: v1.StampXx, declares: type StampXx metav1.Time, schema: *time, values: ['v1.StampXx(metav1.Unix(1e9, 0).Rfc3339Copy())'], json: *times}
- {type: v1.SpanXx, declares: type SpanXx metav1.Duration, schema: {type: object, properties: {Duration: *integer}}, values: ['v1.SpanXx{Duration: 5}'], json: [{Duration: 7}]}
- {type: v1.WhenXx, declares: type WhenXx = metav1.Time, schema: *time, values: ['metav1.Unix(1e9, 0)'], json: *times}
- {fields: 'NameXx pkix.Extension `json:"nameXx"`', properties: {nameXx: {type: object, properties: {Critical: {type: boolean}, Value: *bytes}}}, sets: ['it.NameXx.Value = []byte("a")']}

# A promoted MarshalJSON of Kubernetes writes the whole struct.
- type: v1.PauseXx
  declares: 'type PauseXx struct { metav1.Duration; Lost string `json:"lost"` }'
  schema: *string
  values: ['v1.PauseXx{Duration: metav1.Duration{Duration: 5}, Lost: "x"}']
  json: [5m0s]
- {type: v1.PauseXx, declares: 'type PauseXx struct { metav1.Duration `json:"length"` }', schema: *string, values: ['v1.PauseXx{}'], json: [5m0s]}
- {type: v1.RestXx, declares: 'type RestXx struct{ pauseXx }; type pauseXx struct{ metav1.Duration }', schema: *string, values: ['v1.RestXx{}'], json: [5m0s]}

# Generic and recursive types
- fields: 'RangeXx SpanXx[int32] `json:"rangeXx"`; NamesXx ListXx[string] `json:"namesXx,omitempty"`'
  declares: |
    type SpanXx[T any] struct { From T `json:"from"`; Next *SpanXx[T] `json:"next,omitempty"` }
    type ListXx[T any] []T
  properties: {rangeXx: {type: object, properties: {from: *int32, next: &open {type: object, x-kubernetes-preserve-unknown-fields: true}}}, namesXx: *strings}
  sets: ['it.RangeXx.From = 3', 'it.RangeXx.Next = new(it.RangeXx)', 'it.NamesXx = []string{"a"}']
  json: [{rangeXx: {from: 1, next: {from: 2}}, namesXx: [b]}]
- {type: 'v1.ManyXx[string]', declares: 'type ManyXx[T any] = []T', schema: *strings, values: ['[]string{"a"}'], json: [[b]], bare: true}
- type: v1.TreeXx
  declares: 'type TreeXx struct { Name string `json:"name"`; Below []TreeXx `json:"below,omitempty"` }'
  schema: {type: object, properties: {name: *string, below: {type: array, items: *open}}}
  values: ['v1.TreeXx{Below: []v1.TreeXx{{Name: "leaf"}}}']
  json: [{name: a, below: [{name: b}]}]
- {type: v1.LinkXx, declares: 'type LinkXx struct { *LinkXx; Name string `json:"name"` }', schema: &named {type: object, properties: {name: *string}}, values: ['v1.LinkXx{Name: "a"}'], json: [{name: b}]}

# Tags
- {fields: 'DashXx DashedXx `json:"dashXx"`', declares: 'type DashedXx struct { A []string `json:"-,"` }', properties: {dashXx: &dashed {type: object, properties: {"-": *strings}}}, sets: ['it.DashXx.A = []string{}'], json: [{dashXx: {"-": [a]}}]}
- {fields: 'DashXx DashedXx `json:"dashXx"`', declares: 'type DashedXx struct { A []string `json:"-,omitempty"` }', properties: {dashXx: *dashed}, sets: ['it.DashXx.A = []string{}'], json: [{dashXx: {"-": [a]}}]}
- {fields: 'BareXx string', properties: {BareXx: *string}, sets: ['it.BareXx = "a"'], json: [{BareXx: b}]}
- {fields: 'KeylessXx string `json:",omitempty"`', properties: {KeylessXx: *string}, sets: ['it.KeylessXx = "a"'], json: [{KeylessXx: b}]}
- {fields: 'InvalidXx string `json:"a\\bxx,omitempty"`', properties: {InvalidXx: *string}, sets: ['it.InvalidXx = "a"'], json: [{InvalidXx: b}]}
- {fields: 'QuoteXx string `json:"it''s"`', properties: {QuoteXx: *string}, sets: ['it.QuoteXx = "a"'], json: [{QuoteXx: b}]}
- {fields: 'OddXx string `json:"$a b: #größe/xx"`', properties: {"$a b: #größe/xx": *string}, sets: ['it.OddXx = "a"'], json: [{"$a b: #größe/xx": b}]}
- {fields: 'SpacedXx string `json:"spacedXx, omitempty"`', properties: {spacedXx: *string}, sets: ['it.SpacedXx = ""'], json: [{spacedXx: b}]}
- {fields: 'BrokenXx string `json: "brokenXx"`', properties: {BrokenXx: *string}, sets: ['it.BrokenXx = "a"'], json: [{BrokenXx: b}]}
- {fields: 'LateXx string `yaml:late json:"lateXx" toml:"late"`', properties: {LateXx: *string}, sets: ['it.LateXx = "a"'], json: [{LateXx: b}]}
- {fields: 'TwiceXx string `json:"firstXx" yaml:"a" json:"secondXx,omitempty" yaml:"b"`', properties: {firstXx: *string}, sets: ['it.TwiceXx = "a"'], json: [{firstXx: b}]}
- {fields: 'RuledXx string `doc:"say: #1 toml:\"x\" \x60 always"json:"ruledXx,omitempty,unheard"  validate:"oneof=a b"`', properties: {ruledXx: *string}, sets: ['it.RuledXx = "a"'], json: [{ruledXx: b}]}
- {fields: 'UnquotedXx []int32 `json:"unquotedXx,string"`', properties: {unquotedXx: &integers {type: array, items: *int32}}, sets: ['it.UnquotedXx = []int32{1}'], json: [{unquotedXx: [2]}]}
- {fields: 'NamedXx PartXx `json:",inline"`', declares: 'type PartXx struct { Name string `json:"name"` }', properties: {NamedXx: *named}, sets: ['it.NamedXx.Name = "a"'], json: [{NamedXx: {name: b}}]}
- {fields: 'LowXx string `json:"urlxx"`; UpXx string `json:"URLxx"`', properties: {urlxx: *string, URLxx: *string}, sets: ['it.LowXx, it.UpXx = "a", "B"'], json: [{urlxx: c, URLxx: D}]}
- {fields: 'privateXx string `json:"privateXx"`; SkippedXx []string `json:"-" yaml:"-"`; _ int', sets: ['it.SkippedXx = []string{"a"}']}

# Embedded types that the made-up structs do not cover
- {fields: LabelXx, declares: type LabelXx string, properties: {LabelXx: *string}, sets: ['it.LabelXx = "a"'], json: [{LabelXx: b}]}
- {fields: '*TagsXx `json:"tagsXx,omitempty"`', declares: 'type TagsXx []string', properties: {tagsXx: *strings}, sets: ['it.TagsXx = &v1.TagsXx{}'], json: [{tagsXx: [b]}]}
- {fields: 'ItemsXx[string]', declares: 'type ItemsXx[T any] []T', properties: {ItemsXx: *strings}, sets: ['it.ItemsXx = []string{"a"}'], json: [{ItemsXx: [b]}]}
- {fields: AliasXx, declares: 'type AliasXx = RealXx; type RealXx struct { NameXx string `json:"nameXx"` }', properties: {nameXx: *string}, sets: ['it.NameXx = "a"'], json: [{nameXx: b}]}
- {fields: OwnerXx, declares: 'type OwnerXx struct { *metav1.GroupKind `json:",inline"` }', properties: {group: *string, kind: *string}, sets: ['it.OwnerXx.GroupKind = &metav1.GroupKind{Kind: "a"}']}
- {fields: levelXx, declares: type levelXx int}
- {fields: flagXx, declares: 'type flagXx struct { FlagXx bool `json:"flagXx"` }', properties: {flagXx: {type: boolean}}, sets: ['it.FlagXx = true'], json: [{flagXx: true}]}
- {fields: 'BaseXx[string]', declares: 'type BaseXx[T any] struct { ValueXx T `json:"valueXx"` }', properties: {valueXx: *string}, sets: ['it.ValueXx = "a"'], json: [{valueXx: b}]}
- fields: 'LeftXx; RightXx'
  declares: 'type LeftXx struct{ CoreXx }; type RightXx struct{ CoreXx }; type CoreXx struct { Name string `json:"nameXx"` }'
  properties: {nameXx: *string}
  sets: ['it.LeftXx.Name = "left"', 'it.RightXx.Name = "right"']
- fields: 'LoserXx; WinnerXx'
  declares: 'type LoserXx struct{ SizeXx string }; type WinnerXx struct { CountXx int32 `json:"SizeXx"` }'
  properties: {SizeXx: *int32}
  sets: ['it.SizeXx, it.CountXx = "large", 3']
  json: [{SizeXx: 4}]
- {fields: 'OneXx string `json:"tieXx"`; TwoXx []string `json:"tieXx"`', properties: {tieXx: *string}, sets: ['it.OneXx, it.TwoXx = "1", nil']}

# What callers do with structs and constants
- declares: |
    type PointXx struct { Note string `json:"-"`; X string `json:"x"`; Y string `json:"y,omitempty"` }
    type PairXx struct { A, B struct{ N int } }
  fields: 'PointXx PointXx `json:"pointXx"`'
  properties: {pointXx: {type: object, properties: {x: *string, "y": *string}}}
  sets:
    - 'it.PointXx = v1.PointXx{"note", "1", "2"}'
    - 'show(struct{ Note, X, Y string }(it.PointXx), it.PointXx == v1.PointXx{X: "1", Y: "2"}, map[v1.PointXx]int{{X: "1"}: 2}[v1.PointXx{X: "1"}])'
    - 'show(fmt.Sprintf("%+v", it.PointXx), v1.PairXx{}.A == v1.PairXx{}.B)'
- declares: |
    type StepXx uint8
    type ShareXx float32
    const (
      FirstXx StepXx = 1 << iota
      _
      ThirdXx
      UntypedXx = iota
    )
    const (
      TenthXx ShareXx = 0.1
      CommaXx, NewlineXx, NextXx = ',', '\n', 'é' + 1
      ByteXx byte = 'x'
      ThirdsXx, WholeXx, HalvedXx, TinyXx = 1.0 / 3, 1e3, 4 / 2.0, -1e-30
      HugeXx, YesXx, DigitsXx, TextXx = 1 << 70, 1 < 2, "12", "U+0041 \"\t`"
      ShortXx = 1500 * time.Millisecond
    )
  sets:
    - 'showConstants(v1.FirstXx, v1.ThirdXx, v1.UntypedXx, v1.TenthXx, v1.CommaXx, v1.NewlineXx, v1.NextXx, v1.ByteXx, byte(0)+v1.CommaXx)'
    - 'showConstants(v1.ThirdsXx, v1.ThirdsXx*3, v1.WholeXx, v1.HalvedXx, v1.TinyXx, v1.HugeXx>>68, v1.YesXx, v1.DigitsXx, v1.TextXx, v1.ShortXx)'

# Types that something else stands in for
- {standIn: nilable, type: any, schema: *any, values: ['"text"', 'nil'], json: [[1, x], text]}
- {standIn: nilable, type: 'map[string]any', schema: *open, values: ['map[string]any{"a": 1}'], json: [{a: [true]}]}
- {standIn: nilable, type: v1.NestXx, declares: 'type NestXx map[string]NestXx', schema: *open, values: ['v1.NestXx{"a": nil}'], json: [{a: {b: {}}}]}
- {standIn: never empty, type: '[2]int32', schema: *integers, values: ['[2]int32{1, 2}'], json: [[3, 4]]}
- {standIn: never empty, type: v1.SumXx, declares: 'type SumXx [2]byte', schema: *integers, values: ['v1.SumXx{1, 2}'], json: [[3, 4]]}
- {standIn: scalar, type: int64, option: string, schema: *string, values: ['65'], json: ["7"], bare: true}
- {standIn: scalar, type: string, option: string, schema: *string, values: ['"a"'], json: ['"b"'], bare: true}
- standIn: scalar
  type: v1.SizeXx
  declares: |
    type SizeXx int
    func (s SizeXx) MarshalText() ([]byte, error) { return []byte(strings.Repeat("X", int(s)) + "L"), nil }
    func (s *SizeXx) UnmarshalText(text []byte) error { *s = SizeXx(len(text) - 1); return nil }
  schema: *string
  values: ['v1.SizeXx(2)']
  json: [XL]
- standIn: never empty
  type: v1.WaitXx
  declares: |
    type WaitXx metav1.Duration
    func (w WaitXx) MarshalJSON() ([]byte, error) { return json.Marshal(w.Duration.String()) }
    func (w *WaitXx) UnmarshalJSON(data []byte) error { return (*metav1.Duration)(w).UnmarshalJSON(data) }
  schema: *string
  values: ['v1.WaitXx{Duration: 5}']
  json: [1m0s]
- standIn: never empty
  type: v1.OuterXx
  declares: |
    type OuterXx struct{ WordXx }
    type WordXx struct{ Text string }
    func (w WordXx) MarshalText() ([]byte, error) { return []byte(w.Text), nil }
    func (w *WordXx) UnmarshalText(text []byte) error { w.Text = string(text); return nil }
  schema: *string
  values: ['v1.OuterXx{}']
  json: [word]

# What is left for a person whenever the program reaches it
- type: v1.LoudXx
  declares: |
    type LoudXx string
    func (l *LoudXx) MarshalJSON() ([]byte, error) { return json.Marshal(strings.ToUpper(string(*l))) } // left
  schema: *string
  values: ['"a"']
  json: [B]
- type: v1.TrimmedXx
  declares: |
    type TrimmedXx string
    func (t *TrimmedXx) UnmarshalText(text []byte) error { *t = TrimmedXx(strings.TrimSpace(string(text))); return nil } // left
  schema: *string
  values: ['" a"']
  json: [" b"]
- type: 'map[v1.CellXx]string'
  declares: |
    type CellXx struct{ Row int }
    func (c CellXx) MarshalText() ([]byte, error) { return json.Marshal(c.Row) } // left
    func (c *CellXx) UnmarshalText(text []byte) error { return json.Unmarshal(text, &c.Row) } // left
  schema: *stringMap
  values: ['map[v1.CellXx]string{{Row: 1}: "a"}']
  json: [{"2": b}]
- type: v1.OuterXx
  declares: |
    type OuterXx struct{ innerXx }
    type innerXx struct { Name string `json:"name"` }
    func (innerXx) MarshalJSON() ([]byte, error) { return []byte(`{"name":"fixed"}`), nil } // left
  schema: *named
  values: ['v1.OuterXx{}']
  json: [{name: a}]
- fields: 'LimitXx LimitXx `json:"limitXx,omitzero"`'
  declares: |
    type LimitXx struct{ BoundXx }
    type BoundXx struct { Name string `json:"name"` }
    func (b BoundXx) IsZero() bool { return b.Name == "none" } // left
  properties: {limitXx: *named}
  sets: ['it.LimitXx.Name = "none"']
- fields: 'PingXx PingXx `json:"pingXx"`'
  declares: |
    type PingXx struct { *PongXx; Name string `json:"name"` }
    type PongXx struct {
      *PingXx
      Back string `json:"back"` // left
    }
  properties: {pingXx: {type: object, properties: {name: *string, back: *string}}}
- fields: 'OneXx string `json:"tieXx"`; TwoXx string `json:"tieXx"`; BelowXx'
  declares: |
    type BelowXx struct { Three string `json:"tieXx,omitempty"` } // left
  properties: {tieXx: *string}

# Methods that decide nothing here
- fields: 'LimitXx LimitXx `json:"limitXx,omitempty"`; RawXx RawXx `json:"rawXx"`'
  declares: |
    type LimitXx int32
    func (l LimitXx) IsZero() bool { return l < 0 }
    type RawXx CodedXx
    type CodedXx int32
    func (CodedXx) MarshalText() ([]byte, error) { return []byte("coded"), nil }
  properties: {limitXx: *int32, rawXx: *int32}
  sets: ['it.LimitXx, it.RawXx = -1, 2']
