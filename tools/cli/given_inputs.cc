#include "tools/cli/given_inputs.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cmath>
#include <memory>

#include "compiler/formats/files/error_context.h"
#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/numpy/array_files.h"
#include "llvm/ADT/StringRef.h"
#include "tools/cli/image_input.h"
#include "tools/cli/json_input.h"
#include "tools/cli/shapes.h"
#include "tools/cli/sound_input.h"

namespace weir::cli {
namespace {

using formats::MappedFile;

bool IsJsonFile(llvm::StringRef path) { return path.ends_with_insensitive(".json"); }

// A pipe can be read only once, so its kind is never guessed from its contents.
bool MayBeMedia(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode);
}

PixelRange PixelRangeOf(const Arguments& arguments) {
  PixelRange range;
  if (!arguments.Has(kPixelRange)) return range;
  const std::string text = arguments.Text(kPixelRange);
  const auto [low, high] = llvm::StringRef(text).split(',');
  if (low.getAsDouble(range.black) || high.getAsDouble(range.white) ||
      !std::isfinite(range.white - range.black)) {
    throw Misuse(StrCat("expected two numbers such as -1,1 after --pixel-range, not '", text, "'"));
  }
  return range;
}

GivenInput FromArray(Tensor array) {
  return [array = std::move(array)](const TensorDescription&) { return array; };
}

GivenInput FromJson(std::string text) {
  return [text = std::move(text)](const TensorDescription& input) {
    return TensorFromJson(text, input.dtype);
  };
}

GivenInput FromMedia(std::shared_ptr<const MappedFile> file, PixelRange range) {
  return [file = std::move(file), range](const TensorDescription& input) {
    const std::string_view contents = file->contents();
    // Such a model decodes the file itself.
    if (input.dtype == DType::kString) {
      return Tensor::Scalar(std::string(contents))
          .Reshaped(Dims(input.shape ? input.shape->size() : 0, 1));
    }
    return IsImage(contents) ? TensorFromImage(contents, input, range)
                             : TensorFromSound(contents, input);
  };
}

GivenInput ReadOne(const std::string& path, PixelRange range) {
  if (access(path.c_str(), F_OK) != 0 && IsJson(path)) return FromJson(path);
  if (IsJsonFile(path)) return FromJson(std::string(MappedFile::Open(path)->contents()));
  if (MayBeMedia(path)) {
    std::shared_ptr<const MappedFile> file = MappedFile::Open(path);
    if (IsImage(file->contents()) || IsSound(file->contents())) {
      return FromMedia(std::move(file), range);
    }
  }
  return FromArray(formats::ReadNpy(path).value());
}

GivenInputs ReadMany(const std::string& path) {
  GivenInputs inputs;
  if (IsJsonFile(path)) {
    const std::shared_ptr<const MappedFile> file = MappedFile::Open(path);
    for (auto& [name, text] :
         formats::WithContext(path, [&] { return SplitJsonObject(file->contents()); })) {
      inputs.emplace_back(name, FromJson(std::move(text)));
    }
  } else {
    for (const auto& [name, array] : formats::ReadNpz(path).value()) {
      inputs.emplace_back(name, FromArray(array));
    }
  }
  return inputs;
}

}  // namespace

GivenInputs ReadInputs(const Arguments& arguments) {
  const PixelRange range = PixelRangeOf(arguments);
  GivenInputs inputs = arguments.Has(kInputs) ? ReadMany(arguments.Text(kInputs)) : GivenInputs();
  for (const std::string& value : arguments.All(kInput)) {
    const auto [name, path] = SplitAssignment(kInput, value);
    if (FindByName(inputs, name)) throw Misuse(StrCat("the input '", name, "' is given twice"));
    inputs.emplace_back(name, ReadOne(path, range));
  }
  return inputs;
}

}  // namespace weir::cli
