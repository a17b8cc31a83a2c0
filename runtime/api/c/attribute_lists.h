// Lists of attribute values, from the arrays in which graph and eager calls alike take them.

#ifndef WEIR_RUNTIME_API_C_ATTRIBUTE_LISTS_H_
#define WEIR_RUNTIME_API_C_ATTRIBUTE_LISTS_H_

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/api/c/border.h"
#include "runtime/api/c/tensors.h"

namespace weir::c {

// The number may be any. It is checked with the node's other attributes.
inline DType AsDType(TF_DataType type) { return static_cast<DType>(type); }

inline std::vector<std::string> StringList(const void* const* values, const size_t* lengths,
                                           int count) {
  std::vector<std::string> strings;
  for (const void* value : ArrayOf(values, count)) strings.emplace_back(BytesOf(value, *lengths++));
  return strings;
}

inline std::vector<PartialShape> ShapeList(const int64_t* const* dims, const int* ranks,
                                           int count) {
  std::vector<PartialShape> shapes;
  for (const int64_t* sizes : ArrayOf(dims, count))
    shapes.push_back(ToPartialShape(sizes, *ranks++));
  return shapes;
}

}  // namespace weir::c

#endif  // WEIR_RUNTIME_API_C_ATTRIBUTE_LISTS_H_
