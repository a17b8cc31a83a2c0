#include "runtime/kernels/sparse/ctc.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <map>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/sparse/row_splits.h"

namespace weir::kernels {
namespace {

// The checked inputs: logits of shape [time, batch, classes], and each sequence's length.
class Logits {
 public:
  explicit Logits(const KernelContext& context)
      : shape_(RequireRank(context.input(0), 3, "inputs").shape()),
        values_(context.input(0).ToDoubles()),
        lengths_(RequireRank(context.input(1), 1, "sequence_length")) {
    Require(shape_[0] > 0 && classes() > 0,
            "there must be time steps and classes, but 'inputs' has shape ", shape_);
    Require(lengths_.size() == batch(), "'sequence_length' must have ", batch(), " elements");
    for (const int64_t length : lengths_)
      Require(length <= shape_[0], "a sequence length of ", length, " is more than ", shape_[0]);
  }

  int64_t batch() const { return shape_[1]; }
  int64_t classes() const { return shape_[2]; }
  int64_t length(int64_t sequence) const { return lengths_[sequence]; }
  std::span<const double> At(int64_t sequence, int64_t time) const {
    return std::span(values_).subspan((time * batch() + sequence) * classes(), classes());
  }

 private:
  Dims shape_;
  std::vector<double> values_;
  Indices lengths_;
};

// One path for each sequence.
struct Paths {
  void EndSequence() { splits.push_back(std::ssize(labels)); }

  void SetOutputs(KernelContext& context, size_t first, size_t step) const {
    context.SetOutput(first, SparseIndicesOfSplits(splits));
    context.SetOutput(first + step, Tensor::Vector(labels));
    context.SetOutput(first + 2 * step, DenseShapeOfSplits(splits));
  }

  std::vector<int64_t> splits = {0};
  std::vector<int64_t> labels;
};

void DecodeGreedily(KernelContext& context, int64_t listed_blank, bool merges) {
  const Logits logits(context);
  const int64_t blank =
      RequireIndex(listed_blank < 0 ? listed_blank + logits.classes() : listed_blank,
                   logits.classes(), "'blank_index'");
  Paths paths;
  std::vector<double> costs(logits.batch());
  for (int64_t sequence = 0; sequence < logits.batch(); ++sequence) {
    int64_t previous = blank;
    for (int64_t time = 0; time < logits.length(sequence); ++time) {
      const std::span<const double> step = logits.At(sequence, time);
      const int64_t label = std::max_element(step.begin(), step.end()) - step.begin();
      costs[sequence] -= step[label];
      if (label != blank && (!merges || label != previous)) paths.labels.push_back(label);
      previous = label;
    }
    paths.EndSequence();
  }
  paths.SetOutputs(context, 0, 1);
  context.SetOutput(3, Tensor::FromDoubles(context.input(0).dtype(), {logits.batch(), 1}, costs));
}

constexpr double kImpossible = -std::numeric_limits<double>::infinity();

double LogAdd(double a, double b) {
  const double larger = std::max(a, b);
  return larger == kImpossible ? larger : larger + std::log1p(std::exp(std::min(a, b) - larger));
}

// Prefix beam search over one sequence. The last class is the blank.
class BeamSearch {
 public:
  explicit BeamSearch(int64_t width) : width_(width) {}

  void Step(std::span<const double> logits) {
    const double total = std::accumulate(logits.begin(), logits.end(), kImpossible, LogAdd);
    const bool has_nan = std::ranges::any_of(logits, [](double x) { return std::isnan(x); });
    Require(std::isfinite(total) && !has_nan, "the logits must be finite");
    const std::vector<int64_t> previous = Ranked();
    for (const int64_t id : previous) prefixes_[id].before = prefixes_[id].now;
    for (const int64_t id : previous) Continue(prefixes_[id], logits, total);
    std::make_heap(beam_.begin(), beam_.end(), Likelier{this});
    for (const int64_t id : previous) {
      if (!Qualifies(prefixes_[id].before.total)) continue;
      for (int64_t label = 0; label + 1 < std::ssize(logits); ++label)
        Extend(id, label, logits[label] - total);
    }
  }

  // The prefixes in the beam, likeliest first.
  std::vector<int64_t> Ranked() const {
    std::vector<int64_t> ranked = beam_;
    std::sort(ranked.begin(), ranked.end(), Likelier{this});
    return ranked;
  }

  double LogProbability(int64_t id) const { return prefixes_[id].now.total; }

  void AppendLabels(int64_t id, bool merges, std::vector<int64_t>& labels) const {
    const int64_t first = std::ssize(labels);
    for (; id != kRoot; id = prefixes_[id].parent) {
      const int64_t label = prefixes_[id].label;
      if (!merges || std::ssize(labels) == first || labels.back() != label) labels.push_back(label);
    }
    std::reverse(labels.begin() + first, labels.end());
  }

 private:
  static constexpr int64_t kRoot = 0;

  // Log probabilities of a prefix: of any alignment, and of those that end in a blank or a label.
  struct Chances {
    double total = kImpossible;
    double blank = kImpossible;
    double label = kImpossible;
  };

  struct Prefix {
    int64_t parent = -1;
    int64_t label = -1;
    Chances before;
    Chances now;
  };

  struct Likelier {
    bool operator()(int64_t a, int64_t b) const {
      return search->LogProbability(a) > search->LogProbability(b);
    }
    const BeamSearch* search;
  };

  // A repeated label starts a new one only after a blank.
  static double ChanceToAppend(const Prefix& parent, int64_t label) {
    return label == parent.label ? parent.before.blank : parent.before.total;
  }

  bool Qualifies(double chance) const {
    return chance > kImpossible &&
           (std::ssize(beam_) < width_ || chance > LogProbability(beam_.front()));
  }

  void Continue(Prefix& prefix, std::span<const double> logits, double total) const {
    Chances& now = prefix.now;
    if (prefix.parent >= 0) {
      const Prefix& parent = prefixes_[prefix.parent];
      if (parent.now.total > kImpossible)
        now.label = LogAdd(now.label, ChanceToAppend(parent, prefix.label));
      now.label += logits[prefix.label] - total;
    }
    now.blank = prefix.before.total + logits.back() - total;
    now.total = LogAdd(now.blank, now.label);
  }

  void Extend(int64_t parent, int64_t label, double log_probability) {
    const double chance = log_probability + ChanceToAppend(prefixes_[parent], label);
    const auto known = children_.find({parent, label});
    if (known != children_.end() && LogProbability(known->second) > kImpossible) return;
    if (!Qualifies(chance)) {
      if (known != children_.end()) prefixes_[known->second].before = {};
      return;
    }

    if (std::ssize(beam_) == width_) {
      std::pop_heap(beam_.begin(), beam_.end(), Likelier{this});
      prefixes_[beam_.back()].now = {};
      beam_.pop_back();
    }
    const int64_t id = children_.try_emplace({parent, label}, std::ssize(prefixes_)).first->second;
    if (id == std::ssize(prefixes_)) prefixes_.push_back({.parent = parent, .label = label});
    prefixes_[id].now = {.total = chance, .label = chance};
    beam_.push_back(id);
    std::push_heap(beam_.begin(), beam_.end(), Likelier{this});
  }

  int64_t width_;
  std::vector<Prefix> prefixes_ = {{.now = {.total = 0, .blank = 0}}};
  std::map<std::pair<int64_t, int64_t>, int64_t> children_;
  // A heap with the least likely prefix in front.
  std::vector<int64_t> beam_ = {kRoot};
};

void DecodeByBeamSearch(KernelContext& context, int64_t width, bool merges) {
  const Logits logits(context);
  const size_t count = context.num_outputs() / 3;
  std::vector<Paths> paths(count);
  std::vector<double> chances;
  for (int64_t sequence = 0; sequence < logits.batch(); ++sequence) {
    BeamSearch search(width);
    for (int64_t time = 0; time < logits.length(sequence); ++time) {
      context.run().ThrowIfStopped();
      search.Step(logits.At(sequence, time));
    }
    const std::vector<int64_t> ranked = search.Ranked();
    Require(ranked.size() >= count, "'top_paths' is ", count, ", but the beam holds ",
            ranked.size());
    for (size_t i = 0; i < count; ++i) {
      search.AppendLabels(ranked[i], merges, paths[i].labels);
      paths[i].EndSequence();
      chances.push_back(search.LogProbability(ranked[i]));
    }
  }
  for (size_t i = 0; i < count; ++i) paths[i].SetOutputs(context, i, count);
  context.SetOutput(3 * count, Tensor::FromDoubles(context.input(0).dtype(),
                                                   {logits.batch(), std::ssize(paths)}, chances));
}

}  // namespace

Kernel MakeCtcGreedyDecoder(const KernelNode& node) {
  return [blank = node.attributes.Get<int64_t>("blank_index"),
          merges = node.attributes.Get<bool>("merge_repeated")](KernelContext& context) {
    DecodeGreedily(context, blank, merges);
  };
}

Kernel MakeCtcBeamSearchDecoder(const KernelNode& node) {
  const int64_t width = node.attributes.Get<int64_t>("beam_width");
  Require(width > 0, "'beam_width' must be positive, but is ", width);
  return [width, merges = node.attributes.Get<bool>("merge_repeated")](KernelContext& context) {
    DecodeByBeamSearch(context, width, merges);
  };
}

}  // namespace weir::kernels
