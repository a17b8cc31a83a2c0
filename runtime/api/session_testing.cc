#include "runtime/api/session_testing.h"

#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace weir {

std::string FreshPath() {
  std::string path = ::testing::TempDir() + "/XXXXXX";
  Require(mkdtemp(path.data()) != nullptr, "cannot make ", path);
  return path + "/scratch";
}

std::string WriteModel(std::string_view text) {
  std::string path = FreshPath();
  std::ofstream(path) << text;
  return path;
}

std::unique_ptr<Session> OpenText(std::string_view text, const SessionOptions& options) {
  return Session::Open(WriteModel(text), {}, options).value();
}

Tensor RunForOne(Session& session, const std::vector<Tensor>& inputs) {
  Tensor output;
  ThrowIfError(session.Run(inputs, {&output, 1}));
  return output;
}

Tensor Wave(Dims shape) {
  Tensor tensor(DType::kFloat32, std::move(shape));
  float position = 0;
  for (float& value : tensor.mutable_values<float>()) value = std::sin(++position);
  return tensor;
}

}  // namespace weir
