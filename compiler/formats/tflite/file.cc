#include "compiler/formats/tflite/file.h"

#include <algorithm>
#include <utility>

#include "runtime/core/max_rank.h"
#include "runtime/core/status.h"

namespace weir::tflite {
namespace {

constexpr uint32_t kVersion = 3;
constexpr int32_t kLeftOut = -1;

template <typename T>
int64_t SizeOf(const flatbuffers::Vector<T>* vector) {
  return vector != nullptr ? vector->size() : 0;
}

void RequireIndex(int64_t index, int64_t count, std::string_view what) {
  Require(index >= 0 && index < count, "it is a damaged TensorFlow Lite model: it refers to ", what,
          " ", index, ", of ", count);
}

bool IsOutsideTheTables(const schema::Buffer& buffer) { return buffer.offset() > 1; }

std::vector<Port> PortsOf(
    const flatbuffers::Vector<flatbuffers::Offset<schema::NamedTensor>>* list) {
  std::vector<Port> ports;
  for (const schema::NamedTensor* named : Items(list)) {
    ports.push_back({Text(named->name()), static_cast<int32_t>(named->tensor_index())});
  }
  return ports;
}

std::vector<Port> PortsOf(const schema::Subgraph& subgraph,
                          const flatbuffers::Vector<int32_t>* tensors, std::string_view stem) {
  std::vector<Port> ports;
  for (const int32_t tensor : Items(tensors)) {
    const std::string name = Text(subgraph.tensors()->Get(tensor)->name());
    ports.push_back({name.empty() ? StrCat(stem, ports.size()) : name, tensor});
  }
  return ports;
}

}  // namespace

bool LooksLikeTflite(std::string_view contents) {
  constexpr size_t kHeaderSize =
      sizeof(flatbuffers::uoffset_t) + flatbuffers::kFileIdentifierLength;
  return contents.size() >= kHeaderSize && schema::ModelBufferHasIdentifier(contents.data());
}

File::File(std::string_view contents, std::shared_ptr<const void> owner)
    : contents_(contents), owner_(std::move(owner)) {
  Require(LooksLikeTflite(contents), "it is not a TensorFlow Lite model");
  flatbuffers::Verifier verifier = MakeVerifier();
  Require(schema::VerifyModelBuffer(verifier),
          "it is a TensorFlow Lite model that is damaged or cut short");
  model_ = schema::GetModel(contents.data());
  if (model_->version() != kVersion) {
    Unsupported("it is a TensorFlow Lite model of version ", model_->version(), ", not ", kVersion);
  }
  Require(SizeOf(model_->subgraphs()) > 0, "it is a TensorFlow Lite model without subgraphs");

  CheckBuffers();
  for (const schema::Subgraph* subgraph : Items(model_->subgraphs())) CheckSubgraph(*subgraph);
  for (const schema::Signature* signature : Items(model_->signatures())) CheckSignature(*signature);
}

flatbuffers::Verifier File::MakeVerifier() const {
  // In a larger file, only buffers lie beyond what a FlatBuffer can address.
  const size_t size = std::min<size_t>(contents_.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1);
  flatbuffers::Verifier::Options options;
  // Each table has an offset of its own, unless a few are shared to make a small file seem huge.
  options.max_tables = size / sizeof(flatbuffers::uoffset_t);
  return flatbuffers::Verifier(reinterpret_cast<const uint8_t*>(contents_.data()), size, options);
}

void File::CheckBuffers() const {
  for (const schema::Buffer* buffer : Items(model_->buffers())) {
    const bool fits = buffer->offset() <= contents_.size() &&
                      buffer->size() <= contents_.size() - buffer->offset();
    Require(fits || !IsOutsideTheTables(*buffer),
            "it is a TensorFlow Lite model that is cut short: a buffer lies past its end");
  }
}

void File::CheckSubgraph(const schema::Subgraph& subgraph) const {
  for (const schema::Tensor* tensor : Items(subgraph.tensors())) {
    if (tensor->buffer() != 0) RequireIndex(tensor->buffer(), SizeOf(model_->buffers()), "buffer");
    Require(std::max(SizeOf(tensor->shape()), SizeOf(tensor->shape_signature())) <= kMaxRank,
            "a shape has more than ", kMaxRank, " dimensions");
  }
  const auto check_tensors = [&](const flatbuffers::Vector<int32_t>* list, bool are_optional) {
    for (const int32_t index : Items(list)) {
      if (!are_optional || index != kLeftOut) {
        RequireIndex(index, SizeOf(subgraph.tensors()), "tensor");
      }
    }
  };
  check_tensors(subgraph.inputs(), /*are_optional=*/false);
  check_tensors(subgraph.outputs(), /*are_optional=*/false);
  for (const schema::Operator* op : Items(subgraph.operators())) {
    RequireIndex(op->opcode_index(), SizeOf(model_->operator_codes()), "operator code");
    check_tensors(op->inputs(), /*are_optional=*/true);
    check_tensors(op->outputs(), /*are_optional=*/false);
  }
}

void File::CheckSignature(const schema::Signature& signature) const {
  RequireIndex(signature.subgraph_index(), subgraph_count(), "subgraph");
  const int64_t tensors = SizeOf(subgraph(signature.subgraph_index()).tensors());
  for (const auto* list : {signature.inputs(), signature.outputs()}) {
    for (const schema::NamedTensor* named : Items(list)) {
      RequireIndex(named->tensor_index(), tensors, "tensor");
    }
  }
}

std::string_view File::BytesOf(const schema::Tensor& tensor) const {
  if (tensor.buffer() == 0) return {};
  const schema::Buffer& buffer = *model_->buffers()->Get(tensor.buffer());
  if (IsOutsideTheTables(buffer)) return contents_.substr(buffer.offset(), buffer.size());
  if (buffer.data() == nullptr) return {};
  return {reinterpret_cast<const char*>(buffer.data()->data()), buffer.data()->size()};
}

const schema::OperatorCode& File::CodeOf(const schema::Operator& op) const {
  return *model_->operator_codes()->Get(op.opcode_index());
}

int32_t File::BuiltinCodeOf(const schema::Operator& op) const {
  return std::max<int32_t>(CodeOf(op).short_builtin_code(), CodeOf(op).builtin_code());
}

std::vector<Entry> File::Entries() const {
  std::vector<Entry> entries;
  for (const schema::Signature* signature : Items(model_->signatures())) {
    entries.push_back({.signature = Text(signature->key()),
                       .subgraph = signature->subgraph_index(),
                       .inputs = PortsOf(signature->inputs()),
                       .outputs = PortsOf(signature->outputs())});
  }
  if (entries.empty()) {
    const schema::Subgraph& first = subgraph(0);
    entries.push_back({.inputs = PortsOf(first, first.inputs(), "arg"),
                       .outputs = PortsOf(first, first.outputs(), "result")});
  }
  return entries;
}

}  // namespace weir::tflite
