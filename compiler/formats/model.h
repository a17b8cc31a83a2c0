// Opens any model that Weir reads, and imports a part of it as MLIR.

#ifndef WEIR_COMPILER_FORMATS_MODEL_H_
#define WEIR_COMPILER_FORMATS_MODEL_H_

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "compiler/formats/checkpoint/layout.h"
#include "compiler/formats/selection.h"
#include "compiler/formats/signature.h"
#include "compiler/formats/unpacked_model.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/MLIRContext.h"
#include "mlir/IR/OwningOpRef.h"
#include "runtime/core/status.h"

namespace weir {
namespace ops {
class OpTable;
}  // namespace ops

// What a model holds, whatever part of it is selected.
struct ModelSummary {
  // "SavedModel", "GraphDef", "MetaGraph" or "MLIR".
  std::string format;
  std::vector<std::string> tags;
  std::vector<Signature> signatures;
  // Nodes by op type, those of functions included.
  std::map<std::string, int64_t> op_counts;
};

class Model {
 public:
  // Tells the format by content: a SavedModel (its folder or its file), a
  // GraphDef, a .meta file beside its checkpoint, or MLIR text. `context` must
  // have the TensorFlow dialects; it and `ops` must outlive the model.
  static Result<std::unique_ptr<Model>> Open(const std::string& path,
                                             const std::vector<std::string>& tags,
                                             mlir::MLIRContext& context, const ops::OpTable& ops);

  virtual ~Model() = default;

  Result<ModelSummary> Summarize() const;

  // Imports what `selection` needs and nothing else. The module outlives the
  // model, and has:
  // - a public @main with one argument per input and one result per output,
  //   named in `tf.entry_function`;
  // - perhaps a public @init, without arguments or results, which must run once
  //   first. It fills tables and gives mutable variables their values. The two
  //   find such state by its `container` and `shared_name`.
  // Graphs are in tf_executor form; MLIR text keeps its own. There are no
  // reference types and no tf_saved_model ops. A variable that nothing writes
  // is a constant, handed by value to the calls and loops that took its handle.
  Result<mlir::OwningOpRef<mlir::ModuleOp>> Import(const Selection& selection) const;

  // The same for several selections, which share their state: a variable is a constant only if none
  // of them writes it. Only a model with signatures takes more than one.
  Result<mlir::OwningOpRef<mlir::ModuleOp>> ImportTogether(
      std::span<const Selection> selections) const;
  // The function of a selection among those: "main", "main_1"...
  static std::string FunctionName(size_t selection);

  // Where the variables lie in `checkpoint`, or if that is empty in the model's own. Nothing for a
  // format that has no checkpoints.
  Result<std::optional<formats::CheckpointLayout>> Layout(const std::string& checkpoint) const;

 protected:
  // `path` starts every error message.
  explicit Model(std::string path) : path_(std::move(path)) {}

 private:
  virtual ModelSummary SummarizeOrThrow() const = 0;
  virtual mlir::OwningOpRef<mlir::ModuleOp> ImportOrThrow(const Selection& selection) const = 0;
  virtual mlir::OwningOpRef<mlir::ModuleOp> ImportTogetherOrThrow(
      std::span<const Selection> selections) const;
  virtual std::optional<formats::CheckpointLayout> LayoutOrThrow(
      const std::string& /*checkpoint*/) const {
    return std::nullopt;
  }

  // Calls `body`, and names the model in any error.
  template <typename Body>
  auto Reading(const Body& body) const;

  std::string path_;
  // Keeps the files of an archive unpacked.
  std::optional<UnpackedModel> source_;
};

}  // namespace weir

#endif  // WEIR_COMPILER_FORMATS_MODEL_H_
