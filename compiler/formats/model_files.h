// Finds the files of a model from the path that a user gave, without reading them.

#ifndef WEIR_COMPILER_FORMATS_MODEL_FILES_H_
#define WEIR_COMPILER_FORMATS_MODEL_FILES_H_

#include <string>
#include <vector>

#include "runtime/core/status.h"

namespace weir {

struct ModelLocation {
  // Where a SavedModel in `file` keeps its variables.
  std::string VariablesPrefix() const;
  // Where the checkpoint lies if `file` is a .meta file.
  std::string CheckpointPrefix() const;

  // The file that holds the graph.
  std::string file;
  // The folder of that file, to which the paths of assets are relative.
  std::string folder;
};

// `path` is a file, a SavedModel's folder, a folder of numbered versions of one (the highest is
// taken), or a checkpoint's prefix.
Result<ModelLocation> LocateModel(const std::string& path);

// Every file whose content an import of the model may read.
Result<std::vector<std::string>> FilesOfModel(const std::string& path);

}  // namespace weir

#endif  // WEIR_COMPILER_FORMATS_MODEL_FILES_H_
