// Usage: replay MODEL THREADS REQUEST.npz...
//
// Serves the requests in one session with no disk cache, and prints the time
// from opening the model and the peak memory after each quarter of them.

#include <cstdio>
#include <cstdlib>
#include <span>

#include "compiler/formats/numpy/array_files.h"
#include "runtime/api/session.h"
#include "runtime/core/peak_memory.h"

namespace weir {
namespace {

void Replay(const char* model, int threads, std::span<char*> files) {
  std::vector<NamedTensors> requests;
  for (const char* file : files) requests.push_back(formats::ReadNpz(file).value());

  const Clock::time_point start = Clock::now();
  const std::unique_ptr<Session> session = Session::Open(model, {}, {.threads = threads}).value();
  for (size_t served = 1; served <= requests.size(); ++served) {
    ThrowIfError(session->Run(requests[served - 1]).status());
    if (4 * served % requests.size() >= 4) continue;
    const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
    std::puts(StrCat("weir: ", served, " requests, ", seconds, " s, ", PeakResidentMegabytes(),
                     " MB, ", session->statistics().compilations, " compilations")
                  .c_str());
  }
}

}  // namespace
}  // namespace weir

int main(int argc, char** argv) {
  const weir::Status status = weir::Capture([&] {
    weir::Require(argc > 3, "usage: replay MODEL THREADS REQUEST.npz...");
    weir::Replay(argv[1], std::stoi(argv[2]), std::span(argv, argc).subspan(3));
  });
  if (!status.ok()) std::fputs((status.message() + "\n").c_str(), stderr);
  return status.ok() ? 0 : 1;
}
