// Tar archives, in POSIX's and GNU's forms.

#ifndef WEIR_COMPILER_FORMATS_FILES_TAR_H_
#define WEIR_COMPILER_FORMATS_FILES_TAR_H_

#include <string>
#include <string_view>
#include <vector>

namespace weir::formats {

struct TarMember {
  std::string name;
  // A view of the archive.
  std::string_view contents;
};

bool LooksLikeTar(std::string_view bytes);

// The regular files: no folders, links or devices. Throws a Failure if `archive` is damaged.
std::vector<TarMember> ListTar(std::string_view archive);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_FILES_TAR_H_
