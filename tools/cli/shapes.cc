#include "tools/cli/shapes.h"

#include "compiler/formats/numpy/array_files.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace weir::cli {

NamedShapes ShapesOf(const Arguments& arguments) {
  NamedShapes shapes;
  for (const std::string& value : arguments.All(kShape)) {
    const auto [name, text] = SplitAssignment(kShape, value);
    llvm::SmallVector<llvm::StringRef> sizes;
    if (!text.empty()) llvm::StringRef(text).split(sizes, 'x');

    Dims dims;
    for (const llvm::StringRef size : sizes) {
      int64_t& dim = dims.emplace_back(PartialShape::kUnknown);
      if (size != "?" && (size.getAsInteger(10, dim) || dim < 0)) {
        throw Misuse(StrCat("expected a shape such as 1x224x224x3 or ?x8, not '", text, "'"));
      }
    }
    shapes.emplace_back(name, PartialShape{dims});
  }
  return shapes;
}

NamedShapes AllShapesOf(const Arguments& arguments) {
  NamedShapes shapes = ShapesOf(arguments);
  if (!arguments.Has(kExample)) return shapes;
  for (const auto& [name, array] : formats::ReadNpz(arguments.Text(kExample)).value()) {
    if (FindByName(shapes, name) == nullptr) shapes.emplace_back(name, PartialShape{array.shape()});
  }
  return shapes;
}

bool SameName(std::string_view a, std::string_view b) {
  const auto plain = [](llvm::StringRef name) {
    return name.ends_with(":0") ? name.drop_back(2) : name;
  };
  return plain(a) == plain(b);
}

}  // namespace weir::cli
