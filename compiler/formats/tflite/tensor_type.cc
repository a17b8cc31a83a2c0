#include "compiler/formats/tflite/tensor_type.h"

#include <utility>

namespace weir::tflite {
namespace {

using enum schema::TensorType;

constexpr std::pair<DType, schema::TensorType> kTypes[] = {
    {DType::kFloat32, FLOAT32},     {DType::kFloat16, FLOAT16},       {DType::kInt32, INT32},
    {DType::kUInt8, UINT8},         {DType::kInt64, INT64},           {DType::kString, STRING},
    {DType::kBool, BOOL},           {DType::kInt16, INT16},           {DType::kInt8, INT8},
    {DType::kComplex64, COMPLEX64}, {DType::kComplex128, COMPLEX128}, {DType::kFloat64, FLOAT64},
    {DType::kUInt64, UINT64},       {DType::kResource, RESOURCE},     {DType::kUInt32, UINT32},
    {DType::kUInt16, UINT16},       {DType::kBFloat16, BFLOAT16},
};

}  // namespace

std::optional<schema::TensorType> ToTensorType(DType dtype) {
  for (const auto& [ours, theirs] : kTypes) {
    if (ours == dtype) return theirs;
  }
  return std::nullopt;
}

std::optional<DType> FromTensorType(schema::TensorType type) {
  for (const auto& [ours, theirs] : kTypes) {
    if (theirs == type) return ours;
  }
  return std::nullopt;
}

}  // namespace weir::tflite
