// Makes the object file that defines a library's kWeirContents.

#ifndef WEIR_COMPILER_AOT_CONTENTS_OBJECT_H_
#define WEIR_COMPILER_AOT_CONTENTS_OBJECT_H_

#include <string>

#include "compiler/aot/library_parts.h"
#include "compiler/codegen/target/target.h"

namespace weir::aot {

// The file at `image_path` holds the image. Throws a Failure.
std::string ContentsObject(const LibraryParts& parts, const std::string& image_path, bool is_shared,
                           const codegen::Target& target);

}  // namespace weir::aot

#endif  // WEIR_COMPILER_AOT_CONTENTS_OBJECT_H_
