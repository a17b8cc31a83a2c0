#include "tools/cli/call.h"

#include <algorithm>
#include <string>

#include "compiler/formats/files/error_context.h"
#include "compiler/formats/suggestion.h"
#include "tools/cli/given_inputs.h"
#include "tools/cli/input_values.h"
#include "tools/cli/job.h"
#include "tools/cli/limits.h"
#include "tools/cli/model_flags.h"
#include "tools/cli/progress_bar.h"
#include "tools/cli/shapes.h"
#include "tools/cli/terminal.h"

namespace weir::cli {
namespace {

constexpr Flag kRandomInputs = {"--random-inputs", "",
                                "make up the inputs that are not given; open dimensions are 1"};
constexpr Flag kAllowRead = {"--allow-read", "FOLDER",
                             "let the model read files and checkpoints in there", true};
constexpr Flag kAllowWrite = {"--allow-write", "FOLDER", "let it also write checkpoints in there",
                              true};

Tensor MakeUp(const TensorDescription& input, const NamedShapes& shapes, uint64_t seed) {
  const PartialShape* given = FindByName(shapes, input.name);
  std::optional<Dims> shape = given != nullptr ? given->dims : input.shape;
  if (!shape) Fail("its rank is open; add --shape ", input.name, "=1x...");
  std::ranges::replace(*shape, PartialShape::kUnknown, 1);
  return RandomTensor(input.dtype, *shape, seed);
}

// Converts the given arrays to the inputs' dtypes, and makes up the others if that was asked for.
NamedTensors FitInputs(const std::vector<TensorDescription>& wanted, const GivenInputs& given,
                       const NamedShapes& shapes, bool make_up) {
  NamedTensors inputs;
  uint64_t seed = given.size();
  std::vector<std::string> names;
  for (const TensorDescription& input : wanted) {
    names.push_back(input.name);
    formats::WithContext(StrCat("input '", input.name, "'"), [&] {
      if (const GivenInput* make = FindByName(given, input.name)) {
        inputs.emplace_back(input.name, ConvertArray((*make)(input), input.dtype));
      } else if (make_up) {
        inputs.emplace_back(input.name, MakeUp(input, shapes, seed++));
      } else if (given.empty()) {
        Fail("expected ", FormatType(input.dtype, input.shape),
             "; give it with --inputs or --input, or use --random-inputs");
      }
    });
  }
  const auto require_input = [&](const std::string& name) {
    if (!FindByName(inputs, name)) Fail("no input '", name, "'", ExpectedOneOf(name, names));
  };
  for (const auto& [name, make] : given) require_input(name);
  for (const auto& [name, shape] : shapes) require_input(name);
  return inputs;
}

}  // namespace

FlagGroup InputFlags() {
  static constexpr Flag kFlags[] = {kInputs, kInput,     kPixelRange, kRandomInputs,
                                    kShape,  kAllowRead, kAllowWrite};
  return {"What to run it on", kFlags};
}

Call::Call(const Arguments& arguments, const CallSettings& settings) : job_(settings.job) {
  const bool make_up = settings.make_up_inputs || arguments.Has(kRandomInputs);
  if (arguments.Has(kShape) && !make_up) {
    throw Misuse("--shape sizes made-up inputs, so it needs --random-inputs");
  }
  timeout_seconds_ = arguments.Seconds(kTimeout);
  SessionOptions options = SessionOptionsOf(arguments);
  options.readable_folders = arguments.All(kAllowRead);
  options.writable_folders = arguments.All(kAllowWrite);
  ApplyDeviceFlags(arguments, options);
  options.job = job_;
  options.engine = settings.engine.value_or(options.engine);
  Selection selection = settings.selection.value_or(SelectionOf(arguments));
  const GivenInputs given = ReadInputs(arguments);
  for (const auto& [name, make] : given) selection.feeds.push_back(name);

  const ProgressBar bar("Importing");
  const Clock::time_point start = Clock::now();
  session_ = Session::Open(arguments.model(), selection, options).value();
  load_time_ = Clock::now() - start;

  const NamedTensors inputs = FitInputs(session_->inputs(), given, ShapesOf(arguments), make_up);
  inputs_ = session_->Arrange(inputs).value();
  outputs_.resize(session_->outputs().size());
}

const std::vector<Tensor>& Call::Run(Profiler* profiler,
                                     std::optional<Clock::time_point> deadline) {
  RunOptions options;
  options.profiler = profiler;
  options.deadline = deadline;
  if (timeout_seconds_) {
    options.deadline = Clock::now() + FromSeconds(*timeout_seconds_);
    RestartClock(timeout_seconds_);
  }
  ThrowIfError(session_->Run(inputs_, outputs_, options));
  if (timeout_seconds_) RestartClock(std::nullopt);
  return outputs_;
}

bool Call::Agree(bool decision) {
  return job_ == nullptr ? decision : job_->AgreeOn(decision ? 1 : 0) != 0;
}

Clock::duration FromSeconds(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

}  // namespace weir::cli
