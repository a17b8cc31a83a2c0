// Writes each stage of a compilation to a numbered file.

#ifndef WEIR_COMPILER_DRIVER_IR_DUMP_H_
#define WEIR_COMPILER_DRIVER_IR_DUMP_H_

#include <atomic>
#include <memory>
#include <string>
#include <string_view>

namespace mlir {
class Operation;
}  // namespace mlir

namespace weir::driver {

// Copies share the numbering, and may be used from many threads at once.
class IrDump {
 public:
  // Writes nothing if `folder` is empty. Throws a Failure if it cannot be made.
  explicit IrDump(std::string folder = "");

  bool enabled() const { return !folder_.empty(); }

  // Writes NNN-`stage`.mlir, with large constants left out.
  void Write(std::string_view stage, mlir::Operation* ir) const;
  // Writes NNN-`file_name`.
  void WriteText(std::string_view file_name, std::string_view text) const;

 private:
  std::string folder_;
  std::shared_ptr<std::atomic<int>> count_ = std::make_shared<std::atomic<int>>(0);
};

}  // namespace weir::driver

#endif  // WEIR_COMPILER_DRIVER_IR_DUMP_H_
