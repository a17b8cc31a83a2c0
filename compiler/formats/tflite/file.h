// A TensorFlow Lite file whose structure has been checked.

#ifndef WEIR_COMPILER_FORMATS_TFLITE_FILE_H_
#define WEIR_COMPILER_FORMATS_TFLITE_FILE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/formats/tflite/schema_generated.h"

namespace weir::tflite {

bool LooksLikeTflite(std::string_view contents);

// A vector or a string that a file leaves out is empty.
template <typename T>
auto Items(const flatbuffers::Vector<T>* vector) {
  std::vector<typename flatbuffers::Vector<T>::return_type> items;
  if (vector != nullptr) items.assign(vector->begin(), vector->end());
  return items;
}
inline std::string Text(const flatbuffers::String* text) {
  return text != nullptr ? text->str() : std::string();
}

// A subgraph's tensor, under the name by which callers know it.
struct Port {
  std::string name;
  int32_t tensor = 0;
};

// A way to run a file.
struct Entry {
  // Empty if the file has no signatures.
  std::string signature;
  uint32_t subgraph = 0;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  // Whether to leave out the operators, and the inputs, that the outputs do not need.
  bool prune = false;
};

// Every table of the schema lies within the file, and every index of a tensor, a buffer, an
// operator's code or a signature's subgraph is in range. Options are checked as they are read.
class File {
 public:
  // `owner` keeps `contents` alive, for the constants that share them. Throws a Failure.
  File(std::string_view contents, std::shared_ptr<const void> owner);

  const schema::Model& model() const { return *model_; }
  const std::shared_ptr<const void>& owner() const { return owner_; }
  const schema::Subgraph& subgraph(uint32_t index) const {
    return *model_->subgraphs()->Get(index);
  }
  uint32_t subgraph_count() const { return model_->subgraphs()->size(); }

  // Empty unless the tensor is a constant.
  std::string_view BytesOf(const schema::Tensor& tensor) const;
  const schema::OperatorCode& CodeOf(const schema::Operator& op) const;
  int32_t BuiltinCodeOf(const schema::Operator& op) const;

  // One for each signature, or else one for the first subgraph.
  std::vector<Entry> Entries() const;

  flatbuffers::Verifier MakeVerifier() const;

 private:
  void CheckBuffers() const;
  void CheckSubgraph(const schema::Subgraph& subgraph) const;
  void CheckSignature(const schema::Signature& signature) const;

  std::string_view contents_;
  std::shared_ptr<const void> owner_;
  const schema::Model* model_ = nullptr;
};

}  // namespace weir::tflite

#endif  // WEIR_COMPILER_FORMATS_TFLITE_FILE_H_
