package validate

import (
	"encoding/xml"
	"fmt"
	"strings"
)

// junitCounts are attributes of the whole report, and of each suite.
type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

// junitSuite is a file, and junitCase an object.
type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	File      string        `xml:"file,attr"`
	Line      int           `xml:"line,attr,omitempty"`
	Failure   *junitMessage `xml:"failure"`
	Skipped   *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (r Report) junit() ([]byte, error) {
	var report junitReport
	for _, result := range r.results {
		test := result.junitCase()
		if len(report.Suites) == 0 || report.Suites[len(report.Suites)-1].Name != test.File {
			report.Suites = append(report.Suites, junitSuite{Name: test.File})
		}
		suite := &report.Suites[len(report.Suites)-1]
		suite.Cases = append(suite.Cases, test)
		suite.count(test)
		report.count(test)
	}
	encoded, err := xml.MarshalIndent(report, "", "  ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, encoded), err
}

func (r result) junitCase() junitCase {
	file := printable(r.start.File)
	test := junitCase{Name: printable(r.start.label()), ClassName: file, File: file, Line: r.start.Line}
	var lines []string
	for _, finding := range r.findings {
		lines = append(lines, finding.String())
	}
	if len(lines) > 0 {
		test.Failure = &junitMessage{Message: printable(r.findings[0].text()), Text: strings.Join(lines, "\n")}
	} else if r.skipped != "" {
		test.Skipped = &junitMessage{Message: string(r.skipped)}
	}
	return test
}

func (c *junitCounts) count(test junitCase) {
	c.Tests++
	if test.Failure != nil {
		c.Failures++
	} else if test.Skipped != nil {
		c.Skipped++
	}
}
