#include "runtime/collectives/device_program.h"

#include <algorithm>
#include <utility>

namespace weir::collectives {
namespace {

using Tensors = std::vector<Tensor>;

class Device {
 public:
  Device(const DeviceProgram& program, Team& team, int number, const SegmentRunner& run_segment)
      : program_(program),
        team_(team),
        number_(number),
        run_segment_(run_segment),
        registers_(program.register_count) {}

  Tensors Run(const Block& block, Tensors arguments) {
    Write(block.arguments, std::move(arguments));
    for (const Step& step : block.steps) {
      team_.ThrowIfStopped();
      Write(step.results, Run(step, Read(step.operands)));
      for (const int released : step.released) registers_[released] = Tensor();
    }
    return Read(block.results);
  }

 private:
  Tensors Run(const Step& step, Tensors operands) {
    switch (step.kind) {
      case Step::Kind::kCompute:
        return run_segment_(step.number, operands);
      case Step::Kind::kExchange:
        return {team_.Perform(program_.exchanges[step.number], number_, operands.front())};
      case Step::Kind::kWhile:
        while (Run(step.blocks[0], operands).front().scalar<bool>()) {
          operands = Run(step.blocks[1], std::move(operands));
        }
        return operands;
      case Step::Kind::kCase:
        break;
    }
    const auto choice = static_cast<size_t>(operands.front().ToIntegers().front());
    return Run(step.blocks[std::min(choice, step.blocks.size() - 1)], {});
  }

  Tensors Read(const std::vector<int>& numbers) const {
    Tensors tensors;
    for (const int number : numbers) tensors.push_back(registers_[number]);
    return tensors;
  }

  void Write(const std::vector<int>& numbers, Tensors tensors) {
    for (size_t i = 0; i < numbers.size(); ++i) registers_[numbers[i]] = std::move(tensors[i]);
  }

  const DeviceProgram& program_;
  Team& team_;
  int number_;
  const SegmentRunner& run_segment_;
  Tensors registers_;
};

}  // namespace

Tensors RunOnDevice(const DeviceProgram& program, Tensors arguments, Team& team, int device,
                    const SegmentRunner& run_segment) {
  return Device(program, team, device, run_segment).Run(program.main, std::move(arguments));
}

}  // namespace weir::collectives
