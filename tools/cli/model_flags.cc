#include "tools/cli/model_flags.h"

#include <sstream>
#include <string>

namespace weir::cli {
namespace {

constexpr Flag kSignature = {"--signature", "NAME",
                             "a SavedModel's signature (default: serving_default)"};
constexpr Flag kTags = {"--tags", "A,B", "one of a SavedModel's graphs (default: serve)"};
constexpr Flag kFetch = {"--fetch", "TENSOR", "a tensor to compute; once for each", true};
constexpr Flag kTargetNode = {"--target-node", "NODE", "a node to run for its effect", true};
constexpr Flag kRestore = {"--restore", "CHECKPOINT",
                           "take the variables from there, not from the model's own"};

constexpr Flag kEngine = {"--engine", "NAME", "auto (the default), compiled or reference", false,
                          "auto compiled reference"};
constexpr Flag kThreads = {"--threads", "N", "default: the cores that the process may use"};
constexpr Flag kCpu = {"--cpu", "NAME",
                       "the LLVM name of a CPU to compile for (default: this one)"};
constexpr Flag kCacheDir = {"--cache-dir", "DIR", "where compiled models are kept"};
constexpr Flag kNoCache = {"--no-cache", "", "neither read nor write that cache"};
constexpr Flag kNoFold = {"--no-fold", "", "fold only the constants that must be"};
constexpr Flag kNoWinograd = {"--no-winograd", "",
                              "convolve directly, for the least rounding error"};
constexpr Flag kPrecision = {"--precision", "NAME",
                             "float32 (the default), or bf16 products where the CPU has them"};
constexpr Flag kGenericShapes = {"--generic-shapes", "",
                                 "compile at once for every size of the open dimensions"};
constexpr Flag kDumpIr = {"--dump-ir", "DIR", "write the IR after each stage into this folder"};

constexpr int kMostThreads = 1024;

}  // namespace

FlagGroup SelectionFlags() {
  static constexpr Flag kFlags[] = {kSignature, kTags, kFetch, kTargetNode, kRestore};
  return {"Which part of the model (not needed when there is one obvious choice)", kFlags};
}

Selection SelectionOf(const Arguments& arguments) {
  Selection selection{.signature = arguments.Text(kSignature),
                      .fetches = arguments.All(kFetch),
                      .target_nodes = arguments.All(kTargetNode),
                      .checkpoint = arguments.Text(kRestore)};
  std::istringstream tags(arguments.Text(kTags));
  for (std::string tag; std::getline(tags, tag, ',');) selection.tags.push_back(tag);
  return selection;
}

FlagGroup EngineFlags() {
  static constexpr Flag kFlags[] = {kEngine, kThreads,    kCpu,       kCacheDir,      kNoCache,
                                    kNoFold, kNoWinograd, kPrecision, kGenericShapes, kDumpIr};
  return {"How it is compiled", kFlags};
}

SessionOptions SessionOptionsOf(const Arguments& arguments) {
  constexpr Engine kEngines[] = {Engine::kAuto, Engine::kCompiled, Engine::kReference};
  const std::string engine_names[] = {"auto", "compiled", "reference"};

  constexpr Precision kPrecisions[] = {Precision::kFloat32, Precision::kBFloat16};
  const std::string precision_names[] = {"float32", "bf16"};

  SessionOptions options;
  options.engine = kEngines[arguments.Choice(kEngine, engine_names).value_or(0)];
  options.threads = arguments.Count(kThreads, kMostThreads).value_or(0);
  options.cpu = arguments.Text(kCpu);
  options.fold = !arguments.Has(kNoFold);
  options.winograd = !arguments.Has(kNoWinograd);
  options.precision = kPrecisions[arguments.Choice(kPrecision, precision_names).value_or(0)];
  options.generic_shapes = arguments.Has(kGenericShapes);
  options.dump_ir_dir = arguments.Text(kDumpIr);
  if (!arguments.Has(kNoCache)) {
    options.cache_dir = arguments.Has(kCacheDir) ? arguments.Text(kCacheDir) : DefaultCacheDir();
  }
  return options;
}

}  // namespace weir::cli
