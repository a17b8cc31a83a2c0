#include "compiler/codegen/backend/jit.h"

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "llvm/ExecutionEngine/Orc/Core.h"
#include "llvm/ExecutionEngine/Orc/ExecutionUtils.h"
#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/Orc/SelfExecutorProcessControl.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"
#include "runtime/core/status.h"

namespace weir::codegen {
namespace {

// A search of libm also covers libc, on which it depends.
constexpr char kMathLibrary[] = "libm.so.6";

void Check(llvm::Error error) {
  if (error) Fail("cannot load generated code: ", llvm::toString(std::move(error)));
}

template <typename T>
T Check(llvm::Expected<T> value) {
  Check(value.takeError());
  return std::move(*value);
}

// Puts an object's constants in the same pages as its code. With two kinds of page,
// every object would cost two mappings that the system cannot merge with their
// neighbours, and a huge graph would use up the mappings that a process may have.
class OneSegmentPlugin : public llvm::orc::ObjectLinkingLayer::Plugin {
 public:
  void modifyPassConfig(llvm::orc::MaterializationResponsibility&, llvm::jitlink::LinkGraph&,
                        llvm::jitlink::PassConfiguration& passes) override {
    passes.PostPrunePasses.emplace_back([](llvm::jitlink::LinkGraph& graph) {
      using llvm::orc::MemProt;
      using llvm::BitmaskEnumDetail::operator|;
      for (llvm::jitlink::Section& section : graph.sections()) {
        if (section.getMemProt() == MemProt::Read)
          section.setMemProt(MemProt::Read | MemProt::Exec);
      }
      return llvm::Error::success();
    });
  }

  llvm::Error notifyFailed(llvm::orc::MaterializationResponsibility&) override {
    return llvm::Error::success();
  }
  llvm::Error notifyRemovingResources(llvm::orc::JITDylib&, llvm::orc::ResourceKey) override {
    return llvm::Error::success();
  }
  void notifyTransferringResources(llvm::orc::JITDylib&, llvm::orc::ResourceKey,
                                   llvm::orc::ResourceKey) override {}
};

}  // namespace

class JitCode::Linker {
 public:
  Linker()
      : session_(Check(llvm::orc::SelfExecutorProcessControl::Create())),
        layer_(session_),
        library_(session_.createBareJITDylib("kernels")) {
    layer_.addPlugin(std::make_shared<OneSegmentPlugin>());
    session_.setErrorReporter(
        [this](llvm::Error error) { link_error_ = llvm::toString(std::move(error)); });
  }

  ~Linker() { llvm::consumeError(session_.endSession()); }

  void AddSharedLibrary(const char* name) {
    library_.addGenerator(
        Check(llvm::orc::DynamicLibrarySearchGenerator::Load(name, /*GlobalPrefix=*/'\0')));
  }

  void AddObject(const std::string& object) {
    Check(layer_.add(library_, llvm::MemoryBuffer::getMemBufferCopy(object)));
  }

  void* Lookup(std::string_view name) {
    const std::scoped_lock lock(mutex_);
    auto symbol = session_.lookup({&library_}, name);
    if (!symbol && !link_error_.empty()) {
      llvm::consumeError(symbol.takeError());
      Fail("cannot link generated code: ", std::exchange(link_error_, {}));
    }
    return Check(std::move(symbol)).getAddress().toPtr<void*>();
  }

 private:
  std::mutex mutex_;
  std::string link_error_;  // The cause, which a failed lookup does not repeat.
  llvm::orc::ExecutionSession session_;
  llvm::orc::ObjectLinkingLayer layer_;
  llvm::orc::JITDylib& library_;
};

JitCode::JitCode(std::span<const std::string> objects) : linker_(std::make_unique<Linker>()) {
  linker_->AddSharedLibrary(kMathLibrary);
  for (const std::string& object : objects) linker_->AddObject(object);
}

JitCode::~JitCode() = default;

void* JitCode::Lookup(std::string_view symbol) const { return linker_->Lookup(symbol); }

}  // namespace weir::codegen
