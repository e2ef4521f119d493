package source

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/crdloom/crdloom/internal/diag"
)

const (
	// layerAnnotation is "base" on the layer that holds a Crossplane package's objects.
	layerAnnotation = "io.crossplane.xpkg"
	helmChartLayer  = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
	// olderChartLayer is what Helm wrote before version 3.7.
	olderChartLayer = "application/tar+gzip"
)

func isChartLayer(layer v1.Descriptor) bool {
	return layer.MediaType == helmChartLayer || layer.MediaType == olderChartLayer
}

// image is a Crossplane package or a Helm chart in a registry. Its snapshot is
// the package's package.yaml, or the chart's archive.
type image struct {
	// reference has an empty tag if the input gives neither a tag nor a digest. Then version,
	// which may be a range or empty, chooses one.
	reference              name.Reference
	version, name, subpath string
	diags                  *diag.List
}

func newImage(input string, diags *diag.List) (image, error) {
	address, subpath, query := cutSubpath(input)
	if Redact(address) != address {
		return image{}, errors.New("an OCI reference cannot hold credentials; log in with docker login, or set DOCKER_CONFIG")
	}
	version, others, err := cutVersion(query)
	if err != nil || others != "" {
		return image{}, errors.New("an OCI reference takes only ?version=VERSION; write a tag as :TAG, and log in with docker login")
	}
	reference, err := name.ParseReference(asTag(address[len("oci://"):]), name.WithDefaultRegistry(""), name.WithDefaultTag(""))
	if err != nil || reference.Context().RegistryStr() == "" {
		return image{}, errors.New("this is not an OCI reference; write oci://REGISTRY/REPOSITORY:TAG, or @sha256:DIGEST in place of the tag")
	}
	i := image{reference: reference, version: strings.ReplaceAll(version, "_", "+"), name: address, subpath: subpath, diags: diags}
	switch given := reference.Identifier(); {
	case version == "":
	case given == "":
		// Two versions of a chart must not give files of the same name.
		i.name += ":" + version
	case given != asTag(version):
		return image{}, fmt.Errorf("this asks for both %s and ?version=%s; remove one", given, version)
	}
	return i, nil
}

func (i image) fetch(ctx context.Context, revision string) (snapshot, error) {
	found, err := i.manifest(ctx, revision)
	if err != nil {
		return snapshot{}, i.describe(err)
	}
	chosen, err := chooseImage(found)
	if err != nil {
		return snapshot{}, i.describe(err)
	}
	content, err := withRetries(ctx, func() ([]byte, error) {
		content, err := imageContent(chosen)
		return content, i.describe(err)
	})
	return snapshot{content: content, revision: found.Digest.String()}, err
}

func (i image) manifest(ctx context.Context, revision string) (*remote.Descriptor, error) {
	puller, err := remote.NewPuller(
		remote.WithUserAgent(userAgent), remote.WithAuthFromKeychain(authn.DefaultKeychain),
		// registryTransport tries again, so the library must not.
		remote.WithTransport(registryTransport{stallGuard{remote.DefaultTransport}}), remote.WithRetryBackoff(remote.Backoff{Steps: 1}))
	switch {
	case err != nil:
		return nil, err
	case revision != "":
		return puller.Get(ctx, i.reference.Context().Digest(revision))
	case i.reference.Identifier() != "":
		return puller.Get(ctx, i.reference)
	default:
		return i.findVersion(ctx, puller)
	}
}

// chooseImage takes the same platform on every machine, so that locks agree.
func chooseImage(found *remote.Descriptor) (v1.Image, error) {
	if !found.MediaType.IsIndex() {
		return found.Image()
	}
	index, err := found.ImageIndex()
	if err != nil {
		return nil, err
	}
	listing, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	if len(listing.Manifests) == 0 {
		return nil, errNoPackageFile
	}
	usual := slices.IndexFunc(listing.Manifests, func(image v1.Descriptor) bool {
		return image.Platform != nil && image.Platform.OS == "linux" && image.Platform.Architecture == "amd64"
	})
	return index.Image(listing.Manifests[max(usual, 0)].Digest)
}

// imageContent fetches as few layers as it can: the others hold a provider's program.
func imageContent(image v1.Image) ([]byte, error) {
	manifest, err := image.Manifest()
	if err != nil {
		return nil, err
	}
	layers := manifest.Layers
	if index := slices.IndexFunc(layers, func(layer v1.Descriptor) bool {
		return layer.Annotations[layerAnnotation] == "base" || isChartLayer(layer)
	}); index >= 0 {
		layers = layers[index : index+1]
	}
	var size int64
	for _, layer := range layers {
		size += layer.Size
	}
	allowed := newAllowance(size)
	for _, layer := range slices.Backward(layers) {
		if content, err := layerContent(image, layer, allowed); !errors.Is(err, errNoPackageFile) {
			return content, err
		}
	}
	return nil, errNoPackageFile
}

func layerContent(image v1.Image, descriptor v1.Descriptor, allowed *allowance) ([]byte, error) {
	layer, err := image.LayerByDigest(descriptor.Digest)
	if err != nil {
		return nil, err
	}
	open := layer.Uncompressed
	if isChartLayer(descriptor) {
		open = layer.Compressed
	}
	stream, err := open()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	if isChartLayer(descriptor) {
		return readAll(stream)
	}
	return readPackageFile(stream, allowed)
}

func (i image) describe(err error) error {
	if own, ok := errors.AsType[registryError](err); ok {
		return own.error
	}
	code := registryStatus(err)
	said := strings.Replace(statusError{code: code}.Error(), "server", "registry", 1)
	switch code {
	case 0:
		// A layer that is sent without a length can end early with no other sign.
		if err != nil && strings.Contains(err.Error(), "error verifying size") {
			return errCutOff
		}
		return describeTransport(err)
	case http.StatusUnauthorized, http.StatusForbidden:
		return fmt.Errorf("%s; check the name, and log in with docker login %s", said, i.reference.Context().RegistryStr())
	case http.StatusNotFound:
		return fmt.Errorf("%s; check the repository and the tag", said)
	default:
		return errors.New(said)
	}
}

func (i image) list(got snapshot, diags *diag.List) (listing, error) {
	if !isPacked(got.content) {
		return unpack(i.name+"//"+packageFile, got.content, "", diags)
	}
	return unpack(i.name, got.content, i.subpath, diags)
}
