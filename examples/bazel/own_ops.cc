// Runs a model that has two ops of this program's: one is compiled, and one has a host kernel.

#include <iostream>
#include <vector>

#include "runtime/api/custom_ops.h"
#include "runtime/api/session.h"

namespace {

using weir::Tensor;

// The size of its result depends on the data, so it runs on the host.
weir::Kernel MakeDropZeros(const weir::KernelNode& /*node*/) {
  return [](weir::KernelContext& call) {
    const auto values = call.input(0).values<float>();
    std::vector<float> kept(values.begin(), values.end());
    std::erase(kept, 0.0F);
    call.SetOutput(0, Tensor::Vector(kept));
  };
}

void DefineOps(weir::ops::OpTable& table) {
  // A lowering is fused with its neighbours, like that of any built-in op.
  table.Add("SoftShrink")
      .In("features: T")
      .Out("activations: T")
      .Attr("threshold: float = 0.5, T: floating")
      .Shape(weir::ops::SameAsInput)
      .Lower([](weir::ops::Lowering& op) {
        const weir::hlo::Array x = op.Input(0);
        const float threshold = op.Attr<float>("threshold");
        return Sign(x) * Maximum(Abs(x) - threshold, 0);
      });

  table.Add("DropZeros")
      .In("values: float")
      .Out("kept: float")
      .Shape(weir::ops::OutputsOfRank(1))
      .Kernel({MakeDropZeros});
}

// value() throws a result's error, and Capture makes a Status of it again.
void Run(const char* model) {
  const weir::SessionOptions options = {.engine = weir::Engine::kCompiled,
                                        .ops = weir::BuiltinOpsWith(DefineOps).value()};
  const auto session = weir::Session::Open(model, {}, options).value();
  const auto outputs = session->Run({{"x", Tensor::Vector<float>({-3, 0.5, 2.5})}}).value();
  std::cout << weir::StrJoin(outputs[0].second.values<float>(), " ") << "\n";
}

}  // namespace

int main(int argc, char** argv) {
  const weir::Status status = weir::Capture([&] {
    weir::Require(argc == 2, "usage: own_ops MODEL");
    Run(argv[1]);
  });
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
}
