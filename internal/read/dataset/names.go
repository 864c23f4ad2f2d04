package dataset

import (
	"path"
	"slices"
	"strings"
)

// IsHidden is the rule of Spark, which takes _day=1 for a partition.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

// IsCompanion knows what comes with a data set. Any other file is tried, so that no shard is left out in silence.
func IsCompanion(name string) bool {
	name = strings.ToLower(name)
	extension := path.Ext(name)
	names := []string{"readme", "license", "licence", "notice", "citation", "changelog", "sha256sums", "md5sums"}
	extensions := []string{
		".crc", ".md5", ".sha256", ".md", ".rst", ".html", ".pdf", ".png", ".yaml", ".yml", ".py", ".log",
	}
	return slices.Contains(names, strings.TrimSuffix(name, ".txt")) || slices.Contains(extensions, extension) ||
		name == "dataset_info.json" || name == "dataset_infos.json"
}
