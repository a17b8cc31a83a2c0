// A clang plugin that confines clang-tidy's checks to the project's own declarations.
//
// clang-tidy matches every check against all of MLIR and the standard library, and then discards
// what it finds there. That takes nine tenths of its time, and loads the whole precompiled header.

#include <memory>
#include <string>
#include <vector>

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/FrontendPluginRegistry.h"

namespace weir {
namespace {

class ScopeLimiter : public clang::ASTConsumer {
 public:
  void HandleTranslationUnit(clang::ASTContext& context) override {
    const clang::SourceManager& sources = context.getSourceManager();
    std::vector<clang::Decl*> scope;
    for (clang::Decl* declaration : context.getTranslationUnitDecl()->noload_decls()) {
      const clang::SourceLocation location = declaration->getLocation();
      if (location.isValid() && !sources.isInSystemHeader(location)) scope.push_back(declaration);
    }
    context.setTraversalScope(scope);
  }
};

class ScopeAction : public clang::PluginASTAction {
 public:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& /*compiler*/,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<ScopeLimiter>();
  }

  bool ParseArgs(const clang::CompilerInstance& /*compiler*/,
                 const std::vector<std::string>& /*arguments*/) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

// Registering from a static object is the only way in which clang finds a plugin.
const clang::FrontendPluginRegistry::Add<ScopeAction> kRegistration(
    "weir-tidy-scope", "keeps system headers out of AST traversals");

}  // namespace
}  // namespace weir
