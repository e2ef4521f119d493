package clients

import (
	"fmt"
	"go/format"
	"regexp"
	"strings"

	"github.com/crdloom/crdloom/internal/emit"
	"github.com/crdloom/crdloom/internal/view/skew"
)

const (
	// LeastRelease is the first whose client-go has the generic clients and fakes of gentype.
	LeastRelease skew.Release = 32
	// FirstCurrentMerge is the first on today's major version of structured-merge-diff.
	// Clients for an earlier release do not compile with it.
	FirstCurrentMerge skew.Release = 34
	// firstFakeWithApply is the first whose controller-runtime has server-side apply in its fake client.
	firstFakeWithApply skew.Release = 34
)

// downgrade takes the use of one feature of client-go out of the generators' files.
// It sees them formatted, and with placeholders for names.
type downgrade struct {
	// since is the first release that has the feature.
	since skew.Release
	// folder starts the paths of the files that use it.
	folder string
	edits  []replacement
}

type replacement struct{ pattern, with string }

// dropDeclaration removes each top-level declaration that starts like this, with its comment.
func dropDeclaration(start string) replacement {
	return replacement{pattern: `(?:^//.*\n)*^(?:` + start + `)(?:.*\{\n(?s:.*?)^\}|.*)\n`}
}

// dropLine removes each indented line that starts like this, with its comment.
func dropLine(start string) replacement {
	return replacement{pattern: `(?:^\t+//.*\n)*^\t+(?:` + start + `).*\n`}
}

// downgrades are newest first, and each sees what those before it have left.
var downgrades = []downgrade{
	{since: 37, folder: "clientset/", edits: []replacement{{`DiscoveryInterfaces`, `DiscoveryInterface`}}},
	// Informers with typed handlers and indexers.
	{since: 37, folder: "informers/", edits: []replacement{
		dropDeclaration(`type Typed\w+Informer |type \w+IndexInformer |type \w+ = cache\.|type \w+TypedInformerAdapter `),
		dropDeclaration(`func NewTyped\w+Informer\(|func NewKq\w+WithOptions\(|func To\w+Informer\(|func \(a |func \(f \*kq\w+\) Informer\(`),
		{`cache\.NewTypedSharedIndexInformer\[.*?\]\(((?s:.*?))\)\n\}`, "$1\n}"},
		{`\bKq\w+IndexInformer\b`, `cache.SharedIndexInformer`},
		{` Prefer using the type-safe variant.*|^// If you really need an independent one.*\n`, ``},
		{`Typed(Kq|Informer)`, `$1`},
	}},
	// Names of informers in metrics, and waiting for them without polling.
	{since: 36, folder: "informers/", edits: []replacement{
		dropDeclaration(`func WithInformerName\(|func \(f \*\w+\) (?:InformerName|WaitForCacheSync)\(`),
		dropLine(`[iI]nformerName\b|f\.informerName|gvr :=|[iI]dentifier\b|WaitForCacheSyncWithContext\(`),
		{`InformerName: f\.factory\.InformerName\(\), `, ``},
		{`WaitForCacheSyncWithContext\(ctx context\.Context\) cache\.SyncResult`, `WaitForCacheSync(stopCh <-chan struct{}) map[reflect.Type]bool`},
		{`\t// Wait for informers to sync, without polling(?s:.*?)^\}`, `synced := make(map[reflect.Type]bool, len(informers))
			for informerType, informer := range informers {
				synced[informerType] = cache.WaitForCacheSync(stopCh, informer.HasSynced)
			}
			return synced
		}`},
		{`^//\n// It is typically used like this:\n(?://.*\n)*|^\t//\n\t// Contextual logging: WaitForCacheSync.*\n`, ``},
		// WaitGroup.Go needs a newer Go than those releases do.
		{`f\.wg\.Go\(func\(\) \{\n(.*)\n\t*\}\)`, "f.wg.Add(1)\ngo func() {\ndefer f.wg.Done()\n$1\n}()"},
	}},
	{since: 35, folder: "informers/", edits: []replacement{{`cache\.ToListWatcherWithWatchListSemantics\(((?s:.*?)\}), client\)`, `$1`}}},
	// Informers that take a context.
	{since: 33, folder: "informers/", edits: []replacement{
		{`^\t{3}(?:ListWithContextFunc|WatchFuncWithContext): (?s:.*?)^\t{3}\},\n`, ``},
		{`RunWithContext\(ctx\)`, `Run(ctx.Done())`},
	}},
}

// forRelease changes the generators' files, which are for the newest client-go,
// so that they compile with an older one.
func forRelease(files []emit.File, release skew.Release) (err error) {
	if !release.Before(skew.Newest) {
		return nil
	}
	for i := range files {
		if files[i].Content, err = format.Source(files[i].Content); err != nil {
			return fmt.Errorf("reading the generators' %s: %w", files[i].Path, err)
		}
	}
	for _, d := range downgrades {
		for _, edit := range d.edits {
			if release.Before(d.since) && !edit.apply(files, d.folder) {
				return fmt.Errorf("adapting the generators' files to Kubernetes %s: they no longer have %s", release, edit.pattern)
			}
		}
	}
	return nil
}

// apply reports whether any file of a folder had the pattern.
func (r replacement) apply(files []emit.File, folder string) (matched bool) {
	pattern := regexp.MustCompile("(?m)" + r.pattern)
	for i, file := range files {
		if strings.HasPrefix(file.Path, folder) && pattern.Match(file.Content) {
			files[i].Content, matched = pattern.ReplaceAll(file.Content, []byte(r.with)), true
		}
	}
	return matched
}
