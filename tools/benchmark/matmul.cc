// Usage: matmul [SIZE [TURNS]]
//
// Times a float32 product of two SIZE x SIZE matrices on one thread, in turns with as many
// multiply-adds on registers alone, and prints the median of its shares of that peak.

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>

#include "llvm/ADT/StringExtras.h"
#include "runtime/api/session.h"
#include "tools/cli/machine_peak.h"

namespace weir {
namespace {

Tensor RandomMatrix(int64_t size) {
  std::mt19937 random(1);
  std::vector<float> values(size * size);
  for (float& value : values) value = std::uniform_real_distribution(-1.0F, 1.0F)(random);
  return Tensor::Of({size, size}, values);
}

// The right-hand side is `weights` if that is valid, and else a second argument.
std::unique_ptr<Session> OpenProduct(int64_t size, const Tensor& weights) {
  const std::string type = StrCat("tensor<", size, 'x', size, "xf32>");
  const std::string path =
      std::filesystem::temp_directory_path() / StrCat("weir-matmul-", getpid(), ".mlir");
  std::ofstream file(path);
  file << "func.func @main(%a: " << type << (weights.valid() ? "" : ", %b: " + type) << ") -> "
       << type << " {\n";
  if (weights.valid()) {
    const llvm::StringRef bytes(reinterpret_cast<const char*>(weights.data()), weights.byte_size());
    file << "%b = stablehlo.constant dense<\"0x" << llvm::toHex(bytes) << "\"> : " << type << '\n';
  }
  file << "%c = stablehlo.dot_general %a, %b, contracting_dims = [1] x [0] : (" << type << ", "
       << type << ") -> " << type << "\nreturn %c : " << type << "\n}\n";
  file.close();

  auto session = Session::Open(path, {}, {.threads = 1, .engine = Engine::kCompiled});
  std::filesystem::remove(path);
  return std::move(session).value();
}

void Measure(const char* title, Session& session, const std::vector<Tensor>& inputs, int turns) {
  const auto size = static_cast<double>(inputs[0].dim(0));
  const double flops = 2 * size * size * size;
  std::vector<Tensor> outputs(1);
  ThrowIfError(session.Run(inputs, outputs));

  std::vector<std::pair<double, double>> shares;
  for (int turn = 0; turn < turns; ++turn) {
    const double peak = cli::MeasureFlopsRate(flops);
    const Clock::time_point start = Clock::now();
    ThrowIfError(session.Run(inputs, outputs));
    shares.emplace_back(flops / std::chrono::duration<double>(Clock::now() - start).count() / peak,
                        peak);
  }
  std::ranges::sort(shares);
  const auto [share, peak] = shares[shares.size() / 2];
  std::printf("%s: %.1f%% of %.1f GFLOP/s\n", title, 100 * share, peak / 1e9);
}

}  // namespace
}  // namespace weir

int main(int argc, char** argv) {
  const weir::Status status = weir::Capture([&] {
    const int64_t size = argc > 1 ? std::stoi(argv[1]) : 1024;
    const int turns = argc > 2 ? std::stoi(argv[2]) : 51;
    weir::Require(size > 0 && turns > 0, "usage: matmul [SIZE [TURNS]]");
    const weir::Tensor matrix = weir::RandomMatrix(size);
    weir::Measure("constant weights", *weir::OpenProduct(size, matrix), {matrix}, turns);
    weir::Measure("two arguments", *weir::OpenProduct(size, {}), {matrix, matrix.Clone()}, turns);
  });
  if (!status.ok()) std::fputs((status.message() + "\n").c_str(), stderr);
  return status.ok() ? 0 : 1;
}
