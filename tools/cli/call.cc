#include "tools/cli/call.h"

#include <algorithm>
#include <string>

#include "compiler/formats/files/error_context.h"
#include "compiler/formats/numpy/array_files.h"
#include "compiler/formats/suggestion.h"
#include "tools/cli/input_values.h"
#include "tools/cli/limits.h"
#include "tools/cli/model_flags.h"
#include "tools/cli/shapes.h"
#include "tools/cli/terminal.h"

namespace weir::cli {
namespace {

constexpr Flag kInputs = {"--inputs", "IN.npz", "arrays keyed by the inputs' names"};
constexpr Flag kInput = {"--input", "NAME=FILE.npy", "one input; any tensor may be fed", true};
constexpr Flag kRandomInputs = {"--random-inputs", "",
                                "make up the inputs that are not given; open dimensions are 1"};
constexpr Flag kAllowRead = {"--allow-read", "FOLDER",
                             "let the model read files and checkpoints in there", true};
constexpr Flag kAllowWrite = {"--allow-write", "FOLDER", "let it also write checkpoints in there",
                              true};

NamedTensors ReadInputs(const Arguments& arguments) {
  NamedTensors inputs;
  if (arguments.Has(kInputs)) inputs = formats::ReadNpz(arguments.Text(kInputs)).value();
  for (const std::string& value : arguments.All(kInput)) {
    const auto [name, path] = SplitAssignment(kInput, value);
    if (FindByName(inputs, name)) throw Misuse(StrCat("the input '", name, "' is given twice"));
    inputs.emplace_back(name, formats::ReadNpy(path).value());
  }
  return inputs;
}

Tensor MakeUp(const TensorDescription& input, const NamedShapes& shapes, uint64_t seed) {
  const PartialShape* given = FindByName(shapes, input.name);
  std::optional<Dims> shape = given != nullptr ? given->dims : input.shape;
  if (!shape) Fail("its rank is open; add --shape ", input.name, "=1x...");
  std::ranges::replace(*shape, PartialShape::kUnknown, 1);
  return RandomTensor(input.dtype, *shape, seed);
}

// Converts the given arrays to the inputs' dtypes, and makes up the others if that was asked for.
void FitInputs(const std::vector<TensorDescription>& wanted, const Arguments& arguments,
               NamedTensors& inputs) {
  const NamedShapes shapes = ShapesOf(arguments);
  std::vector<std::string> names;
  for (const TensorDescription& input : wanted) {
    names.push_back(input.name);
    formats::WithContext(StrCat("input '", input.name, "'"), [&] {
      if (Tensor* given = FindByName(inputs, input.name)) {
        *given = ConvertArray(*given, input.dtype);
      } else if (arguments.Has(kRandomInputs)) {
        inputs.emplace_back(input.name, MakeUp(input, shapes, inputs.size()));
      } else if (inputs.empty()) {
        Fail("expected ", FormatType(input.dtype, input.shape),
             "; give it with --inputs or --input, or use --random-inputs");
      }
    });
  }
  for (const auto& [name, shape] : shapes) {
    if (!FindByName(inputs, name)) Fail("no input '", name, "'", ExpectedOneOf(name, names));
  }
}

}  // namespace

FlagGroup InputFlags() {
  static constexpr Flag kFlags[] = {kInputs, kInput,     kRandomInputs,
                                    kShape,  kAllowRead, kAllowWrite};
  return {"What to run it on", kFlags};
}

Call::Call(const Arguments& arguments) {
  if (arguments.Has(kShape) && !arguments.Has(kRandomInputs)) {
    throw Misuse("--shape sizes made-up inputs, so it needs --random-inputs");
  }
  timeout_seconds_ = arguments.Seconds(kTimeout);
  SessionOptions options = SessionOptionsOf(arguments);
  options.readable_folders = arguments.All(kAllowRead);
  options.writable_folders = arguments.All(kAllowWrite);
  Selection selection = SelectionOf(arguments);
  NamedTensors inputs = ReadInputs(arguments);
  for (const auto& [name, tensor] : inputs) selection.feeds.push_back(name);

  const Clock::time_point start = Clock::now();
  session_ = Session::Open(arguments.model(), selection, options).value();
  load_time_ = Clock::now() - start;

  FitInputs(session_->inputs(), arguments, inputs);
  inputs_ = session_->Arrange(inputs).value();
  outputs_.resize(session_->outputs().size());
}

const std::vector<Tensor>& Call::Run(Profiler* profiler) {
  RunOptions options;
  options.profiler = profiler;
  if (timeout_seconds_) {
    options.deadline = Clock::now() + FromSeconds(*timeout_seconds_);
    RestartClock(timeout_seconds_);
  }
  ThrowIfError(session_->Run(inputs_, outputs_, options));
  if (timeout_seconds_) RestartClock(std::nullopt);
  return outputs_;
}

Clock::duration FromSeconds(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

}  // namespace weir::cli
