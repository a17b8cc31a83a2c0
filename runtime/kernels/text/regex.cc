#include "runtime/kernels/text/regex.h"

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "re2/re2.h"
#include "runtime/core/attributes.h"
#include "runtime/core/status.h"
#include "runtime/core/tensor.h"
#include "runtime/kernels/kernel.h"
#include "runtime/kernels/operands.h"
#include "runtime/kernels/text/each_string.h"

namespace weir::kernels {
namespace {

// A node's pattern: its attribute, or else its second input.
class Pattern {
 public:
  explicit Pattern(const Attributes& attributes) : is_static_(attributes.Has("pattern")) {
    if (is_static_) latest_ = Compile(attributes.Get<std::string>("pattern"));
  }

  std::shared_ptr<const RE2> For(const KernelContext& context) {
    if (is_static_) return latest_;
    const std::string& text = ScalarString(context.input(1), "pattern");
    const std::scoped_lock lock(mutex_);
    if (!latest_ || latest_->pattern() != text) latest_ = Compile(text);
    return latest_;
  }

 private:
  static std::shared_ptr<const RE2> Compile(const std::string& text) {
    auto regex = std::make_shared<const RE2>(text, RE2::Quiet);
    Require(regex->ok(), "the pattern '", text, "' is invalid: ", regex->error());
    return regex;
  }

  const bool is_static_;
  std::mutex mutex_;
  std::shared_ptr<const RE2> latest_;
};

Tensor Replace(const Tensor& strings, const RE2& regex, const std::string& rewrite, bool global) {
  return MapStrings(strings, [&](std::string text) {
    if (global) {
      RE2::GlobalReplace(&text, regex, rewrite);
    } else {
      RE2::Replace(&text, regex, rewrite);
    }
    return text;
  });
}

}  // namespace

Kernel MakeRegexReplace(const KernelNode& node) {
  const Attributes& attributes = node.attributes;
  std::optional<std::string> rewrite;
  if (attributes.Has("rewrite")) rewrite = attributes.Get<std::string>("rewrite");
  return [pattern = std::make_shared<Pattern>(attributes), rewrite,
          global = attributes.Get<bool>("replace_global")](KernelContext& context) {
    const std::string& replacement = rewrite ? *rewrite : ScalarString(context.input(2), "rewrite");
    context.SetOutput(0, Replace(context.input(0), *pattern->For(context), replacement, global));
  };
}

Kernel MakeRegexFullMatch(const KernelNode& node) {
  return [pattern = std::make_shared<Pattern>(node.attributes)](KernelContext& context) {
    const std::shared_ptr<const RE2> regex = pattern->For(context);
    context.SetOutput(0, MapStrings(context.input(0), [&](const std::string& text) {
                        return RE2::FullMatch(text, *regex);
                      }));
  };
}

}  // namespace weir::kernels
