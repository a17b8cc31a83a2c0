// Which part of a model to run.

#ifndef WEIR_COMPILER_FORMATS_SELECTION_H_
#define WEIR_COMPILER_FORMATS_SELECTION_H_

#include <string>
#include <vector>

namespace weir {

// Every field may be left empty when the model offers one obvious choice.
struct Selection {
  // A SavedModel's signature, or a function of a .mlir file.
  std::string signature;
  // Picks one of a SavedModel's graphs.
  std::vector<std::string> tags;
  // The inputs that the caller will give: a signature's keys, or the names of
  // any tensors, with or without ":0". Placeholders that the outputs need
  // become inputs too, after these.
  std::vector<std::string> feeds;
  // Tensors to compute, in place of a signature's outputs.
  std::vector<std::string> fetches;
  // Nodes to run for their effects.
  std::vector<std::string> target_nodes;
  // A checkpoint to take the variables from, in place of the model's own: its
  // prefix, its .index file, or a SavedModel's folder.
  std::string checkpoint;
};

}  // namespace weir

#endif  // WEIR_COMPILER_FORMATS_SELECTION_H_
