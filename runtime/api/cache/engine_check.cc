#include "runtime/api/cache/engine_check.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/cluster_prefixes.h"
#include "compiler/reference/difference.h"

namespace weir::cache {
namespace {

using Difference = std::optional<std::string>;

// The engines sum in different orders, and round 16-bit numbers at different points.
constexpr reference::Tolerance kTolerance = {.relative = 1e-3, .absolute = 1e-5};
constexpr reference::Tolerance kToleranceOf16Bits = {.relative = 3e-2, .absolute = 1e-3};

struct Comparison {
  Result<std::vector<Tensor>> reference;
  Difference difference;
};

Difference FindDifference(std::span<const Tensor> compiled, std::span<const Tensor> reference) {
  for (size_t index = 0; index < reference.size(); ++index) {
    const bool is_narrow = SizeOf(reference[index].dtype()) == 2;
    if (const Difference difference = reference::FindDifference(
            compiled[index], reference[index], is_narrow ? kToleranceOf16Bits : kTolerance)) {
      return "compiled, " + *difference;
    }
  }
  return std::nullopt;
}

Comparison Compare(const driver::LoweredCluster& lowering, const Compilation& compilation,
                   std::span<const Tensor> arguments, const RunContext& context) {
  std::vector<Tensor> compiled;
  const Status status = compilation.executable->Run(arguments, compiled, context);
  Comparison comparison = {lowering.Interpret(arguments, context)};
  context.ThrowIfStopped();
  if (status.ok() && comparison.reference.ok()) {
    comparison.difference = FindDifference(compiled, *comparison.reference);
  } else if (status.ok()) {
    comparison.difference =
        "only the reference engine fails: " + comparison.reference.status().message();
  } else if (comparison.reference.ok()) {
    comparison.difference = "only the compiled engine fails: " + status.message();
  }
  return comparison;
}

// Bisects, compiling each prefix anew, since fused code keeps no values between its nodes.
std::string Locate(ModelCompiler& compiler, const driver::LoweredCluster& cluster,
                   std::string difference, std::span<const Tensor> arguments,
                   const RunContext& context) {
  const driver::ClusterPrefixes prefixes(cluster);
  int agreeing = -1;
  int differing = prefixes.steps() - 1;
  while (differing - agreeing > 1) {
    const int step = (agreeing + differing) / 2;
    const auto compilation = compiler.Compile(prefixes.Through(step), context.cancelled).value();
    const Difference found =
        Compare(*prefixes.Through(step), *compilation, arguments, context).difference;
    (found ? differing : agreeing) = step;
    difference = found.value_or(difference);
  }
  return StrCat(differing < 0 ? cluster.name() : prefixes.SiteOf(differing), ": ", difference);
}

}  // namespace

bool EngineCheck::Run(int cluster, std::span<const Tensor> arguments, std::span<Tensor> results,
                      bool may_decline, const RunContext& context) {
  const std::scoped_lock lock(mutex_);
  Forms& forms = forms_[cluster];
  if (forms.lowering == nullptr || !forms.lowering->pattern().Matches(arguments)) {
    driver::LoweringOutcome lowered = compiler_.Lower(cluster, arguments);
    if (lowered.unlowerable && may_decline) return false;
    ThrowIfError(lowered.status);
    forms.compilation =
        compiler_.Compile(driver::ClusterPrefixes(*lowered.cluster).Whole(), context.cancelled)
            .value();
    forms.lowering = std::move(lowered.cluster);
  }

  Comparison comparison = Compare(*forms.lowering, *forms.compilation, arguments, context);
  if (comparison.difference) {
    FailWith(StatusCode::kInternal, "the engines part at ",
             Locate(compiler_, *forms.lowering, *comparison.difference, arguments, context));
  }
  std::ranges::move(*comparison.reference, results.begin());
  return true;
}

}  // namespace weir::cache
