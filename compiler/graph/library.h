// What the op type of a node may name: an op that Weir knows, or a function.

#ifndef WEIR_COMPILER_GRAPH_LIBRARY_H_
#define WEIR_COMPILER_GRAPH_LIBRARY_H_

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ops/op_def.h"

namespace weir::proto {
class Function;
}  // namespace weir::proto

namespace weir::graph {

using FunctionRef = std::shared_ptr<const proto::Function>;

const std::string& NameOf(const proto::Function& function);

struct OpType {
  // Null for a function.
  const ops::OpDef* definition = nullptr;
  // Null if the op is unknown.
  std::shared_ptr<const ops::Signature> signature;
  bool is_stateful = false;
};

// Every op that a node may have, in order of their names.
std::vector<const ops::OpDef*> AllOps();

// Whether TensorFlow has an op of this name.
bool IsTensorFlowOp(std::string_view name);

// Copies share the functions. Errors are thrown as a Failure.
class Library {
 public:
  // Adding the same function again does nothing. Another of the same name is an error.
  void Add(FunctionRef function);
  void Remove(std::string_view name);

  // `gradient` takes the function's inputs and then the gradients of its outputs.
  void SetGradient(const std::string& function, const std::string& gradient);

  // Null or empty if there is none.
  FunctionRef FindFunction(std::string_view name) const;
  std::string FindGradient(const std::string& function) const;

  // In order of their names.
  std::vector<FunctionRef> functions() const;
  const std::map<std::string, std::string>& gradients() const { return gradients_; }

  // Find gives no signature for an unknown op. Get fails instead: with kUnimplemented if
  // TensorFlow has the op, and else with kNotFound.
  OpType Find(std::string_view op) const;
  OpType Get(std::string_view op) const;

 private:
  struct Entry {
    FunctionRef function;
    OpType type;
  };

  std::map<std::string, Entry, std::less<>> functions_;
  std::map<std::string, std::string> gradients_;
};

}  // namespace weir::graph

#endif  // WEIR_COMPILER_GRAPH_LIBRARY_H_
