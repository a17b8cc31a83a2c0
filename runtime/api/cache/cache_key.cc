#include "runtime/api/cache/cache_key.h"

#include <elf.h>
#include <link.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/model_files.h"
#include "runtime/api/cache/digest.h"

namespace weir::cache {
namespace {

// If `object` holds this code, stores its ELF notes in `notes`. They include the build ID, which
// the linker makes from all of the object's contents.
int FindOwnNotes(dl_phdr_info* object, size_t /*size*/, void* notes) {
  const std::span segments(object->dlpi_phdr, object->dlpi_phnum);
  const uintptr_t here = reinterpret_cast<uintptr_t>(&FindOwnNotes) - object->dlpi_addr;
  const auto holds_this_code = [&](const auto& segment) {
    return segment.p_type == PT_LOAD && here - segment.p_vaddr < segment.p_memsz;
  };
  if (std::ranges::none_of(segments, holds_this_code)) return 0;

  for (const auto& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    const auto* start = reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr);
    static_cast<std::string*>(notes)->append(start, segment.p_memsz);
  }
  return 1;
}

void AddList(const std::vector<std::string>& items, Digest& digest) {
  digest.AddField(std::to_string(items.size()));
  for (const std::string& item : items) digest.AddField(item);
}

void RequireFileOrFolder(const std::string& path) {
  struct stat status{};
  Require(stat(path.c_str(), &status) == 0 && (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)),
          path, " is neither a file nor a folder");
}

}  // namespace

Result<std::string> CacheKey(const std::string& path, const Selection& selection,
                             std::string_view settings) {
  return Capture([&] {
    std::string build;
    dl_iterate_phdr(&FindOwnNotes, &build);
    Digest digest;
    digest.AddField(build);
    digest.AddField(settings);
    digest.AddField(selection.signature);
    AddList(selection.tags, digest);
    AddList(selection.feeds, digest);
    AddList(selection.fetches, digest);
    AddList(selection.target_nodes, digest);

    RequireFileOrFolder(path);
    for (const std::string& file : FilesOfModel(path).value()) {
      digest.AddField(formats::MappedFile::Open(file)->contents());
    }
    return digest.Finish();
  });
}

}  // namespace weir::cache
