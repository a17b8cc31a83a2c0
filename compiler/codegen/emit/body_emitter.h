// Emits a kernel's bodies at a point of its axes, for one element or a vector of them.

#ifndef WEIR_COMPILER_CODEGEN_EMIT_BODY_EMITTER_H_
#define WEIR_COMPILER_CODEGEN_EMIT_BODY_EMITTER_H_

#include <set>
#include <vector>

#include "compiler/codegen/emit/function_builder.h"
#include "compiler/codegen/graph/kernel.h"

namespace weir::codegen {

struct Point {
  // One for each axis.
  std::vector<Index> coordinates;
  // How many consecutive points of the kernel's vector axis it stands for.
  int lanes = 1;
  // If set, the lanes that exist. The others touch no memory.
  mlir::Value mask;
};

// A value that is the same in every lane stays a scalar until it meets a vector.
class BodyEmitter {
 public:
  // The kernel's buffers must be numbered as its operands.
  BodyEmitter(FunctionBuilder& function, const Kernel& kernel);

  Values Emit(const Body& body, const Point& point, mlir::ValueRange parameters = {});

  // Both are those of the first lane.
  Index Position(const Access& access, const Point& point);
  Address AddressOf(const Access& access, const Point& point);
  // The point's lanes, side by side in memory at `address`.
  mlir::Value LoadLanes(const Access& access, const Address& address, const Point& point);

  // `value` in each of `lanes` lanes, unless it is a vector already.
  mlir::Value Spread(mlir::Value value, int lanes);
  // The first `lanes` lanes, or those and then unspecified ones.
  mlir::Value Resize(mlir::Value vector, int lanes);
  // True for the lanes below `count`.
  mlir::Value Mask(const Index& count, int lanes);

 private:
  mlir::Value LaneOffsets(const Access& access, int lanes);
  Extent LaneStride(const Access& access, const Point& point) const;
  mlir::Value LanePointers(const Access& access, mlir::Value offset, const Point& point);

  mlir::Value EmitConstant(const Statement& statement);
  mlir::Value EmitIndex(const Access& access, const Point& point);
  mlir::Value EmitScalar(const Body& body, const Statement& statement, Values operands,
                         const Point& point);
  mlir::Value EmitLoad(const Access& access, mlir::Value offset, const Point& point);
  void EmitStore(const Access& access, mlir::Value offset, mlir::Value value, mlir::Value condition,
                 const Point& point);
  void EmitCheck(mlir::Value condition, const Point& point);

  FunctionBuilder& function_;
  mlir::ImplicitLocOpBuilder& builder_;
  const Kernel& kernel_;
  std::set<BufferId> written_;
};

}  // namespace weir::codegen

#endif  // WEIR_COMPILER_CODEGEN_EMIT_BODY_EMITTER_H_
