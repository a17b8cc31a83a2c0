// Gives bytes in memory a path, for readers that take one.

#ifndef WEIR_COMPILER_FORMATS_FILES_MEMORY_FILE_H_
#define WEIR_COMPILER_FORMATS_FILES_MEMORY_FILE_H_

#include <string>
#include <string_view>

namespace weir::formats {

// It is on no disk, so nothing is left behind however the process ends.
class MemoryFile {
 public:
  // Throws a Failure.
  explicit MemoryFile(std::string_view contents);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  // Good within this process, while the object lives.
  std::string path() const;

 private:
  int descriptor_;
};

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_FILES_MEMORY_FILE_H_
