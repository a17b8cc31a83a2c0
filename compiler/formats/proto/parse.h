// Parses a model's file, whose content tells its format.

#ifndef WEIR_COMPILER_FORMATS_PROTO_PARSE_H_
#define WEIR_COMPILER_FORMATS_PROTO_PARSE_H_

#include <cstdint>
#include <memory>
#include <string_view>

#include "compiler/formats/proto/saved_model.pb.h"

namespace weir::formats {

enum class ProtoFormat : uint8_t { kGraphDef, kMetaGraph, kSavedModel };

std::string_view ToString(ProtoFormat format);

struct ParsedModel {
  ProtoFormat format;
  // A GraphDef or a MetaGraphDef is the only meta graph of this message.
  std::shared_ptr<const proto::SavedModel> message;
};

// Takes the binary or the text form. Throws a Failure that says what is wrong with the file.
ParsedModel ParseModel(std::string_view contents);

std::string PrintAsText(const proto::Graph& graph);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_PROTO_PARSE_H_
