#include "compiler/bridge/tpu/compile_metadata.h"

#include "compiler/bridge/sharding/encoding.h"
#include "compiler/bridge/tpu/attributes.h"
#include "compiler/bridge/tpu/metadata.pb.h"
#include "compiler/dialect/tf/values.h"
#include "google/protobuf/text_format.h"
#include "runtime/kernels/text/hashes.h"

namespace weir::tpu {
namespace {

using llvm::StringRef;
using mlir::failed;
using mlir::FailureOr;
using mlir::LogicalResult;
using mlir::Operation;
using Arg = proto::CompileMetadata::Arg;

constexpr llvm::StringLiteral kStepMarker = "step_marker_location";
constexpr llvm::StringLiteral kCompileOptions = "tpu_compile_options_proto";
constexpr llvm::StringLiteral kMetadata = "metadata";

FailureOr<std::vector<Sharding>> ReadShardings(Operation* call, StringRef name, size_t count) {
  const auto list = call->getAttrOfType<mlir::ArrayAttr>(name);
  if (!list) return Missing(call, name);
  if (list.size() != count) {
    return call->emitOpError("bad '") << name << "' attribute, expected array attribute of size "
                                      << count << ", got size " << list.size();
  }

  std::vector<Sharding> shardings;
  for (const auto [index, entry] : llvm::enumerate(list)) {
    const auto text = llvm::dyn_cast<mlir::StringAttr>(entry);
    if (!text) {
      return call->emitOpError("bad '")
             << name << "' attribute at index " << index << ", not a string";
    }
    const Result<Sharding> sharding = ParseSharding(text.getValue());
    if (!sharding.ok()) {
      return call->emitOpError("bad '")
             << name << "' attribute at index " << index << " with value '" << text.getValue()
             << "': failed to parse to xla::OpSharding: " << sharding.status().message();
    }
    shardings.push_back(*sharding);
  }
  return shardings;
}

void SetSharding(const Sharding& sharding, proto::OpSharding& message) {
  std::ignore = message.ParseFromString(ToProto(sharding));
}

LogicalResult DescribeSettings(Operation* call, const DeviceAssignment& devices,
                               proto::CompileMetadata& metadata) {
  if (call->hasAttr(kCompileOptions) &&
      !metadata.mutable_compile_options()->ParseFromString(Text(call, kCompileOptions).str())) {
    return call->emitOpError("bad '") << kCompileOptions << "' attribute";
  }
  metadata.set_num_replicas(static_cast<int32_t>(devices.cores.size()));
  metadata.set_num_cores_per_replica(static_cast<int32_t>(devices.cores.front().size()));
  if (!devices.proto.empty()) {
    std::ignore = metadata.mutable_device_assignment()->ParseFromString(devices.proto);
  }

  if (!call->hasAttrOfType<mlir::StringAttr>(kStepMarker)) return Missing(call, kStepMarker);
  const std::string marker_name = Text(call, kStepMarker).str();
  auto marker = proto::CompileMetadata::STEP_MARK_AT_ENTRY;
  if (!marker_name.empty() && !proto::CompileMetadata::StepMarker_Parse(marker_name, &marker)) {
    return call->emitOpError("bad '")
           << kStepMarker << "' attribute with value '" << marker_name << "'";
  }
  metadata.set_step_marker_location(marker);

  if (!call->hasAttrOfType<mlir::BoolAttr>(kUseSpmd)) return Missing(call, kUseSpmd);
  metadata.set_use_spmd_for_xla_partitioning(Flag(call, kUseSpmd));
  return mlir::success();
}

void DescribeType(mlir::Type type, DType dtype, Arg& arg) {
  arg.set_dtype(static_cast<weir::proto::DataType>(dtype));
  arg.set_kind(dtype == DType::kResource ? Arg::VARIABLE : Arg::PARAMETER);
  weir::proto::TensorShape& shape = *arg.mutable_shape();
  const auto ranked = llvm::dyn_cast<mlir::RankedTensorType>(type);
  if (!ranked) return shape.set_unknown_rank(true);
  for (const int64_t size : ranked.getShape()) {
    shape.add_dim()->set_size(mlir::ShapedType::isDynamic(size) ? -1 : size);
  }
}

LogicalResult DescribeArguments(Operation* call, mlir::func::FuncOp function,
                                llvm::ArrayRef<Sharding> shardings,
                                proto::CompileMetadata& metadata) {
  const llvm::SmallVector<int64_t> bounded = Numbers(call, "_dynamic_arg_index");
  for (const auto [index, type] : llvm::enumerate(call->getOperandTypes())) {
    const std::optional<DType> dtype = tf::DTypeOf(type);
    if (!dtype) {
      return call->emitOpError("failed to determine operand type at index ")
             << index << ": Converting " << mlir::getElementTypeOrSelf(type) << " to DataType";
    }
    Arg& arg = *metadata.add_args();
    DescribeType(type, *dtype, arg);
    SetSharding(shardings[index], *arg.mutable_sharding());
    const auto same = function.getArgAttrOfType<mlir::BoolAttr>(index, kSameAcrossReplicas);
    arg.set_is_same_data_across_replicas(same && same.getValue());
    arg.add_is_bounded_dynamic_dim(llvm::is_contained(bounded, static_cast<int64_t>(index)));
  }
  return mlir::success();
}

}  // namespace

FailureOr<CompileMetadata> DescribeCluster(tf_device::ClusterFuncOp call,
                                           mlir::func::FuncOp function,
                                           const DeviceAssignment& devices, StringRef program) {
  proto::CompileMetadata metadata;
  if (failed(DescribeSettings(call, devices, metadata))) return mlir::failure();
  const auto inputs = ReadShardings(call, kInputShardings, call.getNumOperands());
  if (failed(inputs) || failed(DescribeArguments(call, function, *inputs, metadata))) {
    return mlir::failure();
  }
  const auto outputs = ReadShardings(call, kOutputShardings, call.getNumResults());
  if (failed(outputs)) return mlir::failure();
  for (const Sharding& sharding : *outputs) {
    SetSharding(sharding, *metadata.add_retvals()->mutable_sharding());
  }
  metadata.set_mlir_fingerprint(kernels::Fingerprint64(program));
  return CompileMetadata{
      .bytes = metadata.SerializeAsString(), .inputs = *inputs, .outputs = *outputs};
}

std::string MetadataAsText(StringRef bytes) {
  proto::CompileMetadata metadata;
  std::string text;
  std::ignore = metadata.ParseFromString(bytes.str()) &&
                google::protobuf::TextFormat::PrintToString(metadata, &text);
  return text;
}

LogicalResult AllowReformatting(Operation* compile, llvm::ArrayRef<VariablePorts> variables) {
  proto::CompileMetadata metadata;
  const bool is_readable = metadata.ParseFromString(Text(compile, kMetadata).str());
  for (const auto [input, output] : variables) {
    if (!is_readable || input >= metadata.args_size()) {
      return compile->emitOpError("has metadata that does not describe argument #") << input;
    }
    Arg& arg = *metadata.mutable_args(static_cast<int>(input));
    arg.set_enable_xla_sharding(Arg::ALLOWED);
    arg.set_retval_index_for_sharding(static_cast<int32_t>(output));
  }
  compile->setAttr(kMetadata,
                   mlir::StringAttr::get(compile->getContext(), metadata.SerializeAsString()));
  return mlir::success();
}

}  // namespace weir::tpu
