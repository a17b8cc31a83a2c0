// How a session compiles and runs its model, and what it reports of that.

#ifndef WEIR_RUNTIME_API_SESSION_OPTIONS_H_
#define WEIR_RUNTIME_API_SESSION_OPTIONS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace weir {
namespace collectives {
class Job;
}  // namespace collectives

namespace ops {
class OpTable;
}  // namespace ops

// What runs the clusters. Ops that only the host can run use their host kernels
// in every engine.
enum class Engine : uint8_t {
  // Interprets a cluster while that is quicker than compiling it.
  kAuto,
  // Compiles every cluster before it first runs, and never interprets.
  kCompiled,
  // Interprets every cluster.
  kReference,
  // Runs every cluster in both of the above, and fails at the first node where they part.
  kChecked,
};

// How exactly float32 products with constant weights are computed.
enum class Precision : uint8_t {
  kFloat32,
  // Their operands may be rounded to bfloat16, if the CPU multiplies those faster.
  kBFloat16,
};

struct SessionOptions {
  // Zero means the cores that the process may use.
  int threads = 0;
  Engine engine = Engine::kAuto;
  // An LLVM CPU name; empty means the host.
  std::string cpu;
  // Where compiled models are kept between processes; empty means nowhere.
  std::string cache_dir;
  // Whether to fold the constants that need not be folded.
  bool fold = true;
  // Whether convolutions may use Winograd's method. It needs fewer multiplies, but spreads an
  // infinity in its input over a whole tile, as NaNs.
  bool winograd = true;
  // Whether the first compilation already leaves open every dimension that the
  // model declares open, rather than waiting until it is seen to vary.
  bool generic_shapes = false;
  // For a model without replication of its own: the logical devices over which its batch is split,
  // and those over which its large weights are. There are as many devices as their product.
  int replicas = 1;
  int shards = 1;
  // The processes over which logical devices are dealt; null means only this one. It must outlive
  // the session. Every rank opens the same model, and makes the same calls in the same order.
  collectives::Job* job = nullptr;
  // A folder that receives the IR after each stage; empty means none.
  std::string dump_ir_dir;
  // Beyond its own assets, the folders in which the model may read files and checkpoints, and
  // those in which it may also write checkpoints.
  std::vector<std::string> readable_folders;
  std::vector<std::string> writable_folders;
  // The ops that the model may use, from BuiltinOpsWith in custom_ops.h; null means the built-in
  // ones. No key can tell one lowering from another, so with a table the disk cache is not used.
  std::shared_ptr<const ops::OpTable> ops;
  Precision precision = Precision::kFloat32;
};

// Counts since the session was opened.
struct SessionStatistics {
  // Times that machine code was generated for a cluster.
  int64_t compilations = 0;
  // Those of the compilations that left some dimension open.
  int64_t generic_compilations = 0;
  // Times that the reference engine ran a cluster.
  int64_t interpretations = 0;
  // Whether the model came from the disk cache, without being imported.
  bool warm_start = false;
  // What the logical devices of this process have sent to other devices and ranks.
  int64_t messages_sent = 0;
  int64_t bytes_sent = 0;
};

// The per-user folder that the tools use for `cache_dir`. Empty if the
// environment names no home.
std::string DefaultCacheDir();

}  // namespace weir

#endif  // WEIR_RUNTIME_API_SESSION_OPTIONS_H_
