#include "runtime/aot/loaded_image.h"

#include <algorithm>
#include <string>
#include <type_traits>

#include "runtime/aot/cpu_features.h"
#include "runtime/core/float_mode.h"
#include "runtime/core/memory.h"

namespace weir::aot {
namespace {

// Packing fewer elements than this is not worth another thread.
constexpr int64_t kLeastParallelElements = int64_t{1} << 16;

size_t ChooseCpu(const std::vector<Cpu>& cpus, std::string_view wanted) {
  std::string trouble = "the library has code only for";
  for (const Cpu& cpu : cpus) trouble += StrCat(' ', cpu.name);

  for (const Cpu& cpu : cpus) {
    if (!wanted.empty() && cpu.name != wanted) continue;
    const auto lacking = std::ranges::find_if(cpu.features, CpuLacks);
    if (lacking == cpu.features.end()) return &cpu - cpus.data();
    trouble =
        StrCat("code for CPU '", cpu.name, "' cannot run on this machine, which lacks ", *lacking);
  }
  FailWith(StatusCode::kFailedPrecondition, trouble);
}

void Restore(StoredPacking& stored, const std::vector<Tensor>& weights) {
  size_t next = 0;
  const auto restore = [&]<typename Field>(Field& field) {
    if constexpr (std::is_same_v<Field, Tensor>) {
      if (const int weight = stored.weights[next++]; weight >= 0) field = weights[weight];
    }
  };
  VisitPackingFields(stored.packing, [&](auto&... fields) { (restore(fields), ...); });
}

int64_t AlignedBytes(const StoredPacking& stored) {
  return (stored.packing.size() * SizeOf(stored.dtype) + kCacheLineBytes - 1) & -kCacheLineBytes;
}

void PackAllRows(const Packing& packing, std::byte* packed, ThreadPool& pool) {
  const int64_t rows = std::ssize(packing.rows);
  if (packing.size() < kLeastParallelElements) return PackRows(packing, 0, rows, packed);

  std::atomic<bool> failed = false;
  pool.ParallelFor(rows, [&](int64_t begin, int64_t end, int /*worker*/) {
    if (!Capture([&] { PackRows(packing, begin, end, packed); }).ok()) failed = true;
  });
  if (failed) throw std::bad_alloc();
}

Tensor Carrier(const Tensor& sizes) {
  Dims shape = {0};
  for (const int64_t size : sizes.ToIntegers()) shape.push_back(size);
  return {sizes.dtype(), std::move(shape)};
}

std::string Describe(std::span<const Tensor> arguments, const std::vector<ClusterCase>& cases) {
  std::vector<std::string> parts;
  for (const Tensor& argument : arguments) parts.push_back(ToString(argument));
  for (const int position : cases.empty() ? std::vector<int>() : cases[0].domain.read) {
    if (arguments[position].size() > kMostSizesInArgument) continue;
    parts[position] += StrCat(" = {", StrJoin(arguments[position].ToIntegers(), ","), "}");
  }
  return StrJoin(parts, ", ");
}

}  // namespace

LoadedImage::LoadedImage(const Contents& contents, std::string_view cpu, ThreadPool& pool)
    : contents_(contents),
      image_(ReadImage({contents.image.first, contents.image.count})),
      cpu_(ChooseCpu(image_.cpus, cpu)),
      executables_(image_.routines.size()),
      packed_(image_.packings.size()) {
  for (Entry& entry : image_.entries) {
    for (size_t index = 0; index < entry.constants.size(); ++index) {
      const int weight = entry.constants[index];
      Tensor& constant = entry.program.constants[index];
      if (weight >= 0) constant = image_.weights[weight].Reshaped(constant.ToIntegers());
    }
    for (const Cluster& cluster : entry.clusters) {
      if (cluster.cases.empty() || cluster.cases[0].routines.empty()) continue;
      ExecutableOf(cluster.cases[0], pool);
    }
  }
}

bool LoadedImage::Run(const Cluster& cluster, std::span<const Tensor> arguments,
                      std::span<Tensor> results, bool may_decline, const RunContext& context) {
  Dims sizes;
  const auto choice = std::ranges::find_if(cluster.cases, [&](const ClusterCase& candidate) {
    return candidate.domain.Contains(arguments, sizes);
  });
  if (choice == cluster.cases.end()) {
    if (may_decline) return false;
    Unsupported(cluster.description, ": the library has no code for ",
                Describe(arguments, cluster.cases),
                "; if that is valid, compile it with the shapes of such a call");
  }
  Require(!choice->routines.empty(), choice->error);

  std::vector<Tensor> with_carriers;
  if (!choice->carried.empty()) {
    for (const Tensor& argument : arguments) with_carriers.push_back(argument);
    for (const int position : choice->carried)
      with_carriers[position] = Carrier(arguments[position]);
    arguments = with_carriers;
  }
  std::vector<Tensor> values;
  values.reserve(results.size());
  ThrowIfError(ExecutableOf(*choice, *context.pool).Run(arguments, values, context));
  std::ranges::move(values, results.begin());
  return true;
}

const Executable& LoadedImage::ExecutableOf(const ClusterCase& choice, ThreadPool& pool) {
  const int position = choice.routines[cpu_];
  Slot& slot = executables_[position];
  if (slot.is_loaded.load(std::memory_order_acquire)) return *slot.executable;

  const std::scoped_lock lock(mutex_);
  if (slot.executable != nullptr) return *slot.executable;
  Routine routine = DecodeRoutine(image_.routines[position]);
  Pack(routine.constants, pool);
  for (const int constant : routine.constants) {
    routine.program.constants.push_back(constant >= 0 ? image_.weights[constant]
                                                      : packed_[~constant]);
  }
  std::vector<KernelFunction> kernels;
  for (const int kernel : routine.kernels) kernels.push_back(contents_.kernels.all()[kernel]);

  slot.executable =
      std::make_unique<Executable>(std::move(routine.program), std::move(kernels), nullptr);
  slot.is_loaded.store(true, std::memory_order_release);
  return *slot.executable;
}

// The new weights share one block of huge pages, in the order of their use.
void LoadedImage::Pack(const std::vector<int>& constants, ThreadPool& pool) {
  const auto is_missing = [&](int constant) { return constant < 0 && !packed_[~constant].valid(); };
  int64_t bytes = 0;
  for (const int constant : constants) {
    if (is_missing(constant)) bytes += AlignedBytes(DecodePacking(image_.packings[~constant]));
  }
  if (std::ranges::none_of(constants, is_missing)) return;

  // As in the compiler, whatever mode the caller is in.
  const ScopedFlushDenormals mode(false);
  const std::shared_ptr<std::byte> block = AllocatePages(bytes);
  std::byte* next = block.get();
  for (const int constant : constants) {
    if (!is_missing(constant)) continue;
    StoredPacking stored = DecodePacking(image_.packings[~constant]);
    Restore(stored, image_.weights);
    PackAllRows(stored.packing, next, pool);
    packed_[~constant] = Tensor::View(stored.dtype, {stored.packing.size()}, next, block);
    next += AlignedBytes(stored);
  }
}

}  // namespace weir::aot
