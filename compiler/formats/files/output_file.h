// Writes a file so that it is either whole or untouched.

#ifndef WEIR_COMPILER_FORMATS_FILES_OUTPUT_FILE_H_
#define WEIR_COMPILER_FORMATS_FILES_OUTPUT_FILE_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace weir::formats {

// The bytes go to a temporary file beside `path`, which Commit renames into place. Where the file
// system allows, it has no name until then, so that even a killed process leaves nothing. A pipe or
// a device is written directly. Errors are thrown as a Failure that names `path`.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void Write(std::string_view bytes);
  void Commit();

  // The bytes written so far.
  uint64_t size() const { return size_; }

 private:
  [[noreturn]] void FailToWrite() const;

  std::string path_;
  // `path_` with its symbolic links followed.
  std::string destination_;
  std::string temporary_;
  int descriptor_ = -1;
  uint64_t size_ = 0;
};

void WriteFile(const std::string& path, std::string_view contents);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_FILES_OUTPUT_FILE_H_
