#include "compiler/codegen/weights/packer.h"

#include <algorithm>
#include <cstring>

#include "compiler/codegen/weights/file_pages.h"
#include "runtime/core/memory.h"

namespace weir::codegen {
namespace {

constexpr int64_t kElementsPerPiece = int64_t{1} << 20;

constexpr int64_t kLeastReleasedBytes = int64_t{1} << 20;

int64_t BytesOf(const Packing& packing) {
  return CeilDiv(packing.size() * SizeOf(packing.dtype), kCacheLineBytes).constant() *
         kCacheLineBytes;
}

}  // namespace

std::shared_ptr<std::byte> WeightPool::Find(const std::string& identity) {
  const std::scoped_lock lock(mutex_);
  auto found = entries_.find(identity);
  return found == entries_.end() ? nullptr : found->second.packed.lock();
}

void WeightPool::Insert(const std::string& identity, const Tensor& source,
                        const std::shared_ptr<std::byte>& packed) {
  const std::scoped_lock lock(mutex_);
  // Sweeping as the pool doubles keeps insertion cheap.
  if (std::has_single_bit(entries_.size())) {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.packed.expired(); });
  }
  entries_[identity] = {source, packed};
}

void WeightPool::Adopt(const Tensor& packed) {
  const std::scoped_lock lock(mutex_);
  adopted_.emplace(packed.byte_size(), std::make_shared<Tensor>(packed));
}

std::shared_ptr<std::byte> WeightPool::FindAdopted(const Packing& packing) {
  const std::scoped_lock lock(mutex_);
  const auto [begin, end] = adopted_.equal_range(packing.size() * SizeOf(packing.dtype));
  if (begin == end) return nullptr;

  Tensor packed(packing.dtype, {packing.size()});
  PackRows(packing, 0, std::ssize(packing.rows), packed.mutable_data());
  for (auto entry = begin; entry != end; ++entry) {
    const auto& [bytes, candidate] = *entry;
    if (std::memcmp(candidate->data(), packed.data(), bytes) == 0)
      return {candidate, candidate->mutable_data()};
  }
  return nullptr;
}

void WeightPacker::Attach(Packing packing, std::span<const int64_t> batch_axes, Kernel& kernel) {
  LayOutPanels(kernel, batch_axes, packing.panel_width);
  Access& access = kernel.rhs();
  kernel.prologue.statements[1].dtype = access.dtype = packing.dtype;
  kernel.column_scales = {};

  auto [entry, is_new] = buffers_.try_emplace(IdentityOf(packing));
  if (is_new) {
    entry->second = graph_.AddBuffer({Space::kConstant, access.dtype, packing.size()});
    jobs_.push_back({std::move(packing), entry->first, entry->second, pool_.Find(entry->first)});
  }
  access.buffer = entry->second;
}

std::vector<std::function<void()>> WeightPacker::Allocate() {
  // Sources that stayed resident beside their packed copies would double the memory in use.
  int64_t bytes = 0;
  for (const Job& job : jobs_) bytes += job.packed ? 0 : BytesOf(job.packing);
  const auto pages = std::make_shared<FilePages>(
      bytes >= kLeastReleasedBytes ? FilePages::OfThisProcess() : FilePages());

  for (Job& job : jobs_) {
    if (job.packed) continue;
    job.packed = pool_.FindAdopted(job.packing);
    if (job.packed) bytes -= BytesOf(job.packing);
    pages->Release(job.packing.source);
  }
  const std::shared_ptr<std::byte> block = bytes > 0 ? AllocatePages(bytes) : nullptr;

  std::vector<std::function<void()>> work;
  std::byte* next = block.get();
  for (Job& job : jobs_) {
    const Packing& packing = job.packing;
    if (!job.packed) {
      job.packed = {block, next};
      const int64_t rows = std::ssize(packing.rows);
      const int64_t step = std::max<int64_t>(1, kElementsPerPiece / (packing.size() / rows));
      for (int64_t row = 0; row < rows; row += step) {
        work.emplace_back([=, &packing] {
          PackRows(packing, row, std::min(rows, row + step), next);
          pages->Release(packing.source);
        });
      }
      next += BytesOf(packing);
    }
    graph_.buffers[job.buffer].constant =
        Tensor::View(packing.dtype, {packing.size()}, job.packed.get(), job.packed);
  }
  return work;
}

void WeightPacker::Publish() {
  for (const Job& job : jobs_) pool_.Insert(job.identity, job.packing.source, job.packed);
}

void WeightPacker::Defer(const std::function<void(const Packing&, const Tensor&)>& hear) const {
  for (const Job& job : jobs_) hear(job.packing, graph_.buffers[job.buffer].constant);
}

}  // namespace weir::codegen
