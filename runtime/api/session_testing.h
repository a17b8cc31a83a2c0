// For tests: sessions on models that are written as text, in MLIR or as a GraphDef.

#ifndef WEIR_RUNTIME_API_SESSION_TESTING_H_
#define WEIR_RUNTIME_API_SESSION_TESTING_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/api/session.h"

namespace weir {

// A path in the test's scratch folder that no earlier call has given.
std::string FreshPath();

// Returns the path of a new file.
std::string WriteModel(std::string_view text);

// These throw a Failure on any error.
std::unique_ptr<Session> OpenText(std::string_view text, const SessionOptions& options);
Tensor RunForOne(Session& session, const std::vector<Tensor>& inputs);

// Floats between -1 and 1 that depend only on their positions.
Tensor Wave(Dims shape);

}  // namespace weir

#endif  // WEIR_RUNTIME_API_SESSION_TESTING_H_
