package view_test

import (
	"testing"

	"github.com/crdloom/crdloom/internal/config"
)

func described(description string) string {
	return "{type: string, description: '" + description + "'}"
}

func TestAWordIsSpelledOneWayInAGroup(t *testing.T) {
	users := "qxeRatio: " + text + ", qxePolicy: " + hostOnly + ", cause: {type: string, enum: [qxe, other]}, maxQxes: " + text
	for _, evidence := range []string{
		"waitAfterQXESeconds: " + text,
		"waitAfterQxe: " + described("WaitAfterQXE is a delay."),
		"wait: " + described("How long to wait after a QXE."),
	} {
		expect(t, chosen(t, config.Types{}, users+", "+evidence),
			"WidgetSpec.QXERatio ", "WidgetSpec.QXEPolicy *QXEPolicy", "WidgetCauseQXE = qxe", "WidgetSpec.MaxQXEs ")
	}
	for properties, want := range map[string]string{
		"cloudbox: " + described("The CloudBox to use.") + ", cloudboxZone: " + text:       "WidgetSpec.CloudBoxZone ",
		"apigateway: " + described("Like an ApiGatewayRoute."):                             "WidgetSpec.APIGateway ",
		"cidrs: " + listOf("CidrRange is one CIDR."):                                       "WidgetSpec.CIDRs []CIDRRange",
		"ha: " + described("Turns on HA.") + ", hasPeers: " + text:                         "WidgetSpec.HasPeers ",
		"ds: " + described("The DS record.") + ", zoneIDs: " + text:                        "WidgetSpec.ZoneIDs ",
		"faults: " + listOf("QxeFault is one.") + ", waitAfterQXESeconds: " + text:         "WidgetSpec.Faults []QXEFault",
		"rules: " + listOf("QxeRule is one.") + ", qxeMode: " + described("The QXE mode."): "WidgetSpec.QxeMode ",
	} {
		expect(t, chosen(t, config.Types{}, properties), want)
	}
}

func TestCapitalsForEmphasisOrValuesSpellNothing(t *testing.T) {
	for properties, want := range map[string]string{
		"mustMatchAll: " + described("ALL of them MUST match."):                                "WidgetSpec.MustMatchAll ",
		"notBefore: " + described("It is NOT valid earlier."):                                  "WidgetSpec.NotBefore ",
		"postHook: " + described("Sends a POST."):                                              "WidgetSpec.PostHook ",
		"hotTier: " + described("Used when HOT.") + ", tier: {type: string, enum: [HOT, ICE]}": "WidgetSpec.HotTier ",
		"wipeDisk: " + described("Whether to wipe it. This will WIPE the data."):               "WidgetSpec.WipeDisk ",
		"quickStart: " + text + ", mode: " + described("Be QUICK."):                            "WidgetSpec.QuickStart ",
		"dryRun: " + described(`Sets DRY_RUN, or "DRY".`):                                      "WidgetSpec.DryRun ",
	} {
		expect(t, chosen(t, config.Types{}, properties), want)
	}
}

func TestALaterSpellingRenamesNothing(t *testing.T) {
	before := "qxeRatio: " + text
	expect(t, chosen(t, config.Types{}, before, before+", waitAfterQXESeconds: "+text+", qxeLimit: "+text), "WidgetSpec.QxeRatio ", "WidgetSpec.QXELimit ")
}

func TestNamesDoNotStutter(t *testing.T) {
	other := object("id: " + text)
	list := func(items string) string { return "{type: array, items: " + items + "}" }
	for properties, want := range map[string]string{
		"probe: " + other + ", probes: " + object("readiness: "+hostOnly+", startup: "+hostOnly):                                  "Probes.Startup *WidgetProbe\n",
		"plugin: " + other + ", plugins: " + object("plugin: "+hostOnly):                                                          "Plugins.Plugin *WidgetPlugin\n",
		"job: " + object("spec: "+object("template: "+object("spec: "+hostOnly))):                                                 "JobTemplate.Spec *JobTemplateSpec\n",
		"diskMap: {type: object, additionalProperties: " + hostOnly + "}":                                                         "WidgetSpec.DiskMap map[string]Disk\n",
		"a: " + list(object("inRules: "+text+", outRules: "+text)) + ", b: " + list(object("inRules: "+text+", outRules: "+text)): "WidgetSpec.B []Rules\n",
	} {
		expect(t, chosen(t, config.Types{}, properties), want)
	}
}
