// ZIP archives as NumPy uses them: stored or deflated members, with ZIP64 sizes.

#ifndef WEIR_COMPILER_FORMATS_FILES_ZIP_H_
#define WEIR_COMPILER_FORMATS_FILES_ZIP_H_

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/formats/files/output_file.h"

namespace weir::formats {

struct ZipMember {
  // Returns the member's bytes, after checking them against `crc`. Throws a Failure.
  std::string Extract() const;

  std::string name;
  bool deflated = false;
  uint32_t crc = 0;
  uint64_t size = 0;
  // A view of the archive.
  std::string_view stored;
};

bool LooksLikeZip(std::string_view bytes);

// Throws a Failure if `archive` is damaged.
std::vector<ZipMember> ListZip(std::string_view archive);

// Writes members uncompressed, with no timestamps.
class ZipWriter {
 public:
  explicit ZipWriter(OutputFile& file) : file_(file) {}

  // Adds a member that holds `parts`, one after another.
  void Add(std::string_view name, std::initializer_list<std::string_view> parts);
  void Finish();

 private:
  OutputFile& file_;
  std::string directory_;
  uint64_t members_ = 0;
};

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_FILES_ZIP_H_
