package conversion

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// conversionAnnotation keeps what an object's version cannot hold: a JSON
// object with a conversionPatch for each other version that needs one.
const conversionAnnotation = "crdloom.github.io/conversion"

// An object of a cluster has a backup of that annotation, under a key that ends
// in .OBJECT.GENERATION.CONTENT. Applying an old export overwrites the annotation,
// but only adds its own backup beside the current one.
const (
	conversionBackupPrefix = conversionAnnotation + "."
	// A server allows 256 KiB of annotations, and an export brings a second backup.
	conversionLargestBackup = 64 << 10
)

// conversionKept returns the patches that an object carries, less any status that
// was taken from another object.
func conversionKept(metadata *metav1.ObjectMeta, hasStatusSubresource bool) (map[string]*conversionPatch, error) {
	patches, err := conversionRead(metadata, conversionAnnotation)
	if err != nil {
		return nil, err
	}
	// A webhook that knows no backups signs no patch, and leaves outdated backups behind.
	isSigned := true
	for _, patch := range patches {
		isSigned = isSigned && patch.Of != ""
	}
	if backup := conversionCurrentBackup(metadata); backup != "" && isSigned {
		if patches, err = conversionRead(metadata, backup); err != nil {
			return nil, err
		}
	}
	for version, patch := range patches {
		isOwn := patch.Of == conversionIdentity(metadata)
		if patch.Of == "" {
			isOwn = !hasStatusSubresource || conversionMayHaveStatus(metadata)
		}
		if !isOwn && patch.Fields["status"] != nil {
			if delete(patch.Fields, "status"); len(patch.Fields) == 0 {
				delete(patches, version)
			}
		}
	}
	return patches, nil
}

func conversionRead(metadata *metav1.ObjectMeta, key string) (map[string]*conversionPatch, error) {
	patches := map[string]*conversionPatch{}
	if text, found := metadata.Annotations[key]; found && (conversionUnmarshal([]byte(text), &patches) != nil || patches == nil) {
		return nil, fmt.Errorf("the annotation %s is damaged; remove it", key)
	}
	for version, patch := range patches {
		if patch == nil {
			delete(patches, version)
		}
	}
	return patches, nil
}

// conversionCurrentBackup returns the key of the object's own backup of the latest
// generation, or "". Of two, the one that equals the annotation came with an export.
func conversionCurrentBackup(metadata *metav1.ObjectMeta) (current string) {
	var best []int64
	for key, text := range metadata.Annotations {
		rest, isOwn := strings.CutPrefix(key, conversionBackupPrefix+conversionIdentity(metadata)+".")
		digits, _, _ := strings.Cut(rest, ".")
		generation, err := strconv.ParseInt(digits, 10, 64)
		if !isOwn || err != nil {
			continue
		}
		rank := []int64{generation, 0}
		if text != metadata.Annotations[conversionAnnotation] {
			rank[1] = 1
		}
		if order := slices.Compare(rank, best); order > 0 || order == 0 && key > current {
			current, best = key, rank
		}
	}
	return current
}

// conversionIdentity tells objects apart. It is empty for one with no name and no UID.
func conversionIdentity(metadata *metav1.ObjectMeta) string {
	if metadata.UID == "" && metadata.Name == "" {
		return ""
	}
	return conversionHex(metadata.Namespace + "/" + metadata.Name + "/" + string(metadata.UID))
}

func conversionHex(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:6])
}

// conversionMayHaveStatus is false if a server's records show that nobody has
// written the object's status. A server merges its oldest records under one name.
func conversionMayHaveStatus(metadata *metav1.ObjectMeta) bool {
	return len(metadata.ManagedFields) == 0 || slices.ContainsFunc(metadata.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Subresource == "status" || entry.Manager == "ancient-changes"
	})
}

// conversionAnnotate replaces the annotation and its backups.
func conversionAnnotate(metadata *metav1.ObjectMeta, patches map[string]*conversionPatch) error {
	for key := range metadata.Annotations {
		if key == conversionAnnotation || strings.HasPrefix(key, conversionBackupPrefix) {
			if delete(metadata.Annotations, key); len(metadata.Annotations) == 0 {
				metadata.Annotations = nil
			}
		}
	}
	if len(patches) == 0 {
		return nil
	}
	identity := conversionIdentity(metadata)
	for _, patch := range patches {
		if metadata.UID != "" || patch.Fields["status"] != nil {
			patch.Of = identity
		}
	}
	data, err := json.Marshal(patches)
	text := string(data)
	metav1.SetMetaDataAnnotation(metadata, conversionAnnotation, text)
	if metadata.UID != "" && len(text) <= conversionLargestBackup {
		metadata.Annotations[fmt.Sprintf("%s%s.%d.%s", conversionBackupPrefix, identity, metadata.Generation, conversionHex(text))] = text
	}
	return err
}
