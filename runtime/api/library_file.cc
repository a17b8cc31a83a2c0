#include "runtime/api/library_file.h"

#include <dlfcn.h>

#include <filesystem>

#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/files/temporary_folder.h"
#include "llvm/Object/ELFObjectFile.h"
#include "runtime/core/status.h"

namespace weir {
namespace {

void RequireOurLibrary(const std::string& path) {
  const auto file = formats::MappedFile::Open(path);
  const auto object = llvm::expectedToOptional(
      llvm::object::ObjectFile::createELFObjectFile({file->contents(), path}));
  Require(object.has_value(), path, ": the library is damaged or cut short");

  const auto& elf = llvm::cast<llvm::object::ELFObjectFileBase>(**object);
  const auto is_ours = [](const llvm::object::ELFSymbolRef& symbol) {
    return llvm::expectedToOptional(symbol.getName()) == "weir_library_create";
  };
  Require(llvm::any_of(elf.getDynamicSymbolIterators(), is_ours), path,
          ": this shared library was not made by 'weir compile'");
  Require(elf.getArch() == llvm::Triple::x86_64, path, ": the library is for ",
          llvm::Triple::getArchTypeName(elf.getArch()).str(), ", and cannot run on this machine");
}

// The loader knows libraries by name, and would hand back one that the file has since replaced.
void* Load(const std::filesystem::path& path) {
  constexpr int kFlags = RTLD_NOW | RTLD_LOCAL;
  void* earlier = dlopen(path.c_str(), kFlags | RTLD_NOLOAD);
  if (earlier == nullptr) return dlopen(path.c_str(), kFlags);
  dlclose(earlier);

  const formats::TemporaryFolder folder;
  const std::string alias = folder.path() / path.filename();
  std::filesystem::create_symlink(path, alias);
  return dlopen(alias.c_str(), kFlags);
}

template <typename Function>
Function Find(void* handle, const char* name) {
  void* address = dlsym(handle, name);
  Require(address != nullptr, "the library lacks ", name);
  return reinterpret_cast<Function>(address);
}

}  // namespace

bool IsLibraryFile(const std::string& path) {
  std::error_code error;
  return path.ends_with(".so") && std::filesystem::is_regular_file(path, error) &&
         formats::MappedFile::Open(path)->contents().starts_with(llvm::ELF::ElfMagic);
}

LibraryFile::LibraryFile(const std::string& path) {
  RequireOurLibrary(path);
  void* handle = Load(std::filesystem::absolute(path));
  if (handle == nullptr) Fail("cannot load ", std::string(dlerror()));
  handle_ = {handle, dlclose};

  create = Find<decltype(create)>(handle, "weir_library_create");
  destroy = Find<decltype(destroy)>(handle, "weir_library_destroy");
  run = Find<decltype(run)>(handle, "weir_library_run");
  release = Find<decltype(release)>(handle, "weir_library_release");
}

std::span<const weir_signature> LibraryFile::signatures() const {
  const weir_signature* first = nullptr;
  const size_t count =
      Find<decltype(&weir_library_signatures)>(handle_.get(), "weir_library_signatures")(&first);
  return {first, count};
}

}  // namespace weir
