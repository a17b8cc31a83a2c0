#include "runtime/api/cache/model_cache.h"

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/api/cache/cache_key.h"
#include "runtime/api/cache/disk_cache.h"

namespace weir::cache {

ModelCache::ModelCache(std::string path, Selection selection, SessionOptions options,
                       driver::ModelSource* source)
    : path_(std::move(path)),
      selection_(std::move(selection)),
      options_(std::move(options)),
      source_(source),
      dump_(options_.dump_ir_dir),
      compiler_([this] { return Import(); },
                {.cpu = options_.cpu,
                 .threads = options_.threads,
                 .fold = options_.fold,
                 .winograd = options_.winograd,
                 .dump = dump_,
                 .bfloat16_products = options_.precision == Precision::kBFloat16}),
      environment_{.compiler = compiler_,
                   .worker = worker_,
                   .engine = options_.engine,
                   .generic_shapes = options_.generic_shapes} {
  if (source_ == nullptr && options_.ops == nullptr && !options_.cache_dir.empty() &&
      options_.engine != Engine::kReference && !dump_.enabled()) {
    // If the files are at fault, the import says so better.
    const Result<std::string> key = Key();
    if (key.ok()) key_ = *key;
  }

  std::optional<StoredModel> stored = Load();
  warm_start_ = stored.has_value();
  if (!stored) stored = {.host = compiler_.front_end().host_model()};
  host_model_ = std::move(stored->host);
  stored->clusters.resize(host_model_.program.clusters.size());
  for (Compilations& compilations : stored->clusters) {
    for (const auto& compilation : compilations) {
      if (compilation->executable) compiler_.back_end().Adopt(compilation->executable->program());
    }
    clusters_.emplace_back(static_cast<int>(clusters_.size()), environment_,
                           std::move(compilations));
  }
}

ModelCache::~ModelCache() {
  worker_.Stop();
  Store();
}

bool ModelCache::Run(int cluster, std::span<const Tensor> arguments, std::span<Tensor> results,
                     bool may_decline, const RunContext& context) {
  if (options_.engine == Engine::kChecked) {
    return check_.Run(cluster, arguments, results, may_decline, context);
  }
  return clusters_[cluster].Run(arguments, results, may_decline, context);
}

void ModelCache::StoreSoon() {
  if (key_.empty() || !environment_.has_news.load(std::memory_order_relaxed) ||
      store_is_pending_.exchange(true)) {
    return;
  }
  worker_.Post([this] {
    Store();
    store_is_pending_ = false;
  });
}

void ModelCache::Drain() {
  worker_.Drain();
  StoreSoon();
  worker_.Drain();
}

SessionStatistics ModelCache::statistics() const {
  return {.compilations = compiler_.compilations(),
          .generic_compilations = compiler_.generic_compilations(),
          .interpretations = environment_.interpretations,
          .warm_start = warm_start_};
}

Result<std::string> ModelCache::Key() const {
  return CacheKey(path_, selection_,
                  StrCat(compiler_.back_end().Fingerprint(), ' ', options_.generic_shapes));
}

std::unique_ptr<driver::FrontEnd> ModelCache::Import() const {
  auto front_end = std::make_unique<driver::FrontEnd>(
      path_, selection_,
      driver::FrontEndOptions{
          .fold = options_.fold, .dump = dump_, .source = source_, .ops = options_.ops});
  // The clusters of another model would not fit the stored host program.
  if (warm_start_ && Key().value() != key_) {
    FailWith(StatusCode::kFailedPrecondition, path_, " has changed since it was opened");
  }
  return front_end;
}

std::optional<StoredModel> ModelCache::Load() const {
  if (key_.empty()) return std::nullopt;
  std::optional<ByteReader> entry = DiskCache(options_.cache_dir).Read(key_);
  if (!entry) return std::nullopt;
  Result<StoredModel> model = Capture([&] { return ReadModel(*entry); });
  if (!model.ok()) return std::nullopt;
  return std::move(model).value();
}

void ModelCache::Store() {
  if (key_.empty() || !environment_.has_news.exchange(false)) return;

  // A cache that is full or read-only only makes the next start slower.
  std::ignore = DiskCache(options_.cache_dir).Write(key_, [&](ByteWriter& writer) {
    std::vector<Compilations> compilations;
    for (const ClusterCache& cluster : clusters_) compilations.push_back(cluster.compilations());
    WriteModel(host_model_, compilations, writer);
  });
}

}  // namespace weir::cache
