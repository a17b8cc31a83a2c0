#include "compiler/aot/linker.h"

#include <mutex>
#include <set>

#include "compiler/aot/contents_object.h"
#include "compiler/aot/embedded_runtime.h"
#include "compiler/aot/llvm_errors.h"
#include "compiler/aot/retarget.h"
#include "compiler/aot/system_libraries.h"
#include "compiler/formats/files/mapped_file.h"
#include "compiler/formats/files/temporary_folder.h"
#include "lld/Common/Driver.h"
#include "llvm/ObjCopy/CommonConfig.h"
#include "llvm/ObjCopy/ELF/ELFConfig.h"
#include "llvm/ObjCopy/ELF/ELFObjcopy.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Object/ELFObjectFile.h"
#include "runtime/aot/library_api.h"

LLD_HAS_DRIVER(elf)

namespace weir::aot {
namespace {

using Words = std::vector<std::string>;

void RunLld(const Words& words) {
  std::vector<const char*> arguments = {"ld.lld", "--threads=1", "--error-limit=3"};
  for (const std::string& word : words) arguments.push_back(word.c_str());

  // LLD keeps its state in globals.
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  std::string messages;
  llvm::raw_string_ostream stream(messages);
  const lld::Result result = lld::lldMain(arguments, stream, stream, {{lld::Gnu, &lld::elf::link}});
  Require(result.retCode == 0, "cannot link the library: ", messages);
}

std::unique_ptr<llvm::object::ObjectFile> ParseObject(std::string_view bytes) {
  return OrThrow(llvm::object::ObjectFile::createELFObjectFile({bytes, "library"}));
}

std::set<std::string> UndefinedSymbols(std::string_view bytes, bool is_shared) {
  const auto object = ParseObject(bytes);
  const auto& elf = llvm::cast<llvm::object::ELFObjectFileBase>(*object);
  std::set<std::string> names;
  for (const auto& symbol : is_shared ? elf.getDynamicSymbolIterators() : elf.symbols()) {
    if ((OrThrow(symbol.getFlags()) & llvm::object::SymbolRef::SF_Undefined) != 0) {
      names.insert(OrThrow(symbol.getName()).str());
    }
  }
  return names;
}

class Linker {
 public:
  Linker(const LibraryParts& parts, const LinkOptions& options)
      : parts_(parts), options_(options), triple_(options.baseline.triple) {
    for (const char* suffix : kApiSuffixes) {
      exports_.emplace_back(StrCat(kApiPrefix, suffix), options.name + suffix);
    }
  }

  Words Run(const Image& image, formats::OutputFile& output) {
    Words words = options_.is_shared ? SharedFlags() : StaticFlags();
    words.push_back(Write("contents.o", ContentsObject(parts_, WriteImageFile(image),
                                                       options_.is_shared, options_.baseline)));
    for (const std::string& object : parts_.objects) {
      words.push_back(Write(StrCat("kernel", words.size(), ".o"), object));
    }
    words.push_back(triple_.isX86() ? Write("runtime.a", kWeirRuntimeArchive.contents())
                                    : Write("runtime.o", ForeignRuntime()));
    for (const auto& [generic, own] : exports_) words.push_back("--undefined=" + generic);
    if (options_.is_shared) AddSystemLibraries(words);
    words.insert(words.end(), {"-o", PathOf("linked")});
    RunLld(words);

    const auto linked = formats::MappedFile::Open(PathOf("linked"));
    const std::set<std::string> undefined =
        UndefinedSymbols(linked->contents(), options_.is_shared);
    RequireSystemSymbols(undefined);
    options_.is_shared ? output.Write(linked->contents())
                       : WriteArchive(linked->contents(), output);
    return NeededBy(undefined);
  }

 private:
  std::string PathOf(std::string_view name) const { return StrCat(folder_.path(), "/", name); }

  std::string Write(std::string_view name, std::string_view bytes) const {
    formats::WriteFile(PathOf(name), bytes);
    return PathOf(name);
  }

  std::string WriteImageFile(const Image& image) const {
    constexpr size_t kBufferBytes = size_t{1} << 16;
    formats::OutputFile file(PathOf("image"));
    std::string buffer;
    ByteWriter writer([&](std::string_view bytes) {
      if (buffer.size() + bytes.size() > kBufferBytes) file.Write(std::exchange(buffer, {}));
      if (bytes.size() > kBufferBytes) return file.Write(bytes);
      buffer += bytes;
    });
    WriteImage(image, writer);
    file.Write(buffer);
    file.Commit();
    return PathOf("image");
  }

  std::string ForeignRuntime() const {
    std::set<std::string> roots = {"weir_library_unload"};
    for (const auto& [generic, own] : exports_) roots.insert(generic);
    for (const auto& [op, factory] : parts_.host_kernels) roots.insert(factory);
    Result<std::string> object = Capture([&] { return RetargetRuntime(roots, options_.baseline); });
    if (object.ok()) return std::move(object).value();

    for (const auto& [op, factory] : parts_.host_kernels) {
      ThrowIfError(CheckPortable({factory}, options_.baseline).WithContext(StrCat("the op ", op)));
    }
    Throw(object.status());
  }

  // The generic names stay too, for whoever loads a library without knowing its own.
  Words SharedFlags() const {
    Words words = {"--shared", "-Bsymbolic",  "--no-undefined", "--gc-sections",    "--icf=all",
                   "-O2",      "--strip-all", "--eh-frame-hdr", "--hash-style=gnu", "-znow"};
    std::string names;
    for (const auto& [generic, own] : exports_) {
      if (own != generic) words.push_back(StrCat("--defsym=", own, "=", generic));
      names += StrCat(generic, "; ", own, "; ");
    }
    words.push_back("--version-script=" +
                    Write("exports", StrCat("{ global: ", names, "local: *; };")));
    return words;
  }

  // One object, whose sections stay apart so that the program's own link can drop the unused.
  static Words StaticFlags() { return {"--relocatable", "--force-group-allocation"}; }

  void AddSystemLibraries(Words& words) const {
    for (const SystemLibrary& library : SystemLibraries(triple_)) {
      library.WriteStub(PathOf(library.name), triple_);
      // libstdc++'s headers refer to threads only weakly.
      words.emplace_back(library.name.starts_with("libpthread") ? "--no-as-needed" : "--as-needed");
      words.push_back(PathOf(library.name));
    }
  }

  // With its symbols local, the runtime clashes neither with another library's nor with the
  // program's libstdc++.
  void WriteArchive(std::string_view linked, formats::OutputFile& output) const {
    using llvm::objcopy::NameOrPattern;
    const auto literal = [](llvm::StringRef name) {
      return NameOrPattern::create(name, llvm::objcopy::MatchStyle::Literal,
                                   [](llvm::Error error) { return error; });
    };
    llvm::objcopy::CommonConfig config;
    config.StripUnneeded = true;
    for (const char* section : {".llvm.lto", ".llvm_addrsig"}) {
      OrThrow(config.ToRemove.addMatcher(literal(section)));
    }
    for (const auto& [generic, own] : exports_) {
      OrThrow(config.SymbolsToKeepGlobal.addMatcher(literal(generic)));
      config.SymbolsToRename[generic] = own;
    }

    std::string object;
    llvm::raw_string_ostream stream(object);
    OrThrow(llvm::objcopy::elf::executeObjcopyOnBinary(
        config, {}, llvm::cast<llvm::object::ELFObjectFileBase>(*ParseObject(linked)), stream));

    const std::string member_name = options_.name + ".o";
    const llvm::NewArchiveMember member(llvm::MemoryBufferRef(object, member_name));
    output.Write(OrThrow(llvm::writeArchiveToBuffer(member, llvm::SymtabWritingMode::NormalSymtab,
                                                    llvm::object::Archive::K_GNU,
                                                    /*Deterministic=*/true, /*Thin=*/false))
                     ->getBuffer());
  }

  // A static library would otherwise fail only in its user's link.
  void RequireSystemSymbols(std::set<std::string> undefined) const {
    for (const char* linkers_own : {"", "__dso_handle", "_GLOBAL_OFFSET_TABLE_", ".TOC."}) {
      undefined.erase(linkers_own);
    }
    for (const SystemLibrary& library : SystemLibraries(triple_)) {
      for (const std::string_view symbol : library.symbols) undefined.erase(std::string(symbol));
    }
    Require(undefined.empty(), "cannot link the library: its runtime lacks ",
            StrJoin(undefined, ", "));
  }

  Words NeededBy(const std::set<std::string>& undefined) const {
    Words needed;
    for (const SystemLibrary& library : SystemLibraries(triple_)) {
      const auto is_used = [&](std::string_view name) {
        return undefined.contains(std::string(name));
      };
      if (!library.is_standard() && llvm::any_of(library.symbols, is_used))
        needed.emplace_back(library.name);
    }
    return needed;
  }

  const LibraryParts& parts_;
  const LinkOptions& options_;
  const llvm::Triple triple_;
  const formats::TemporaryFolder folder_;
  // Each function's name in the runtime, and in this library's header.
  std::vector<std::pair<std::string, std::string>> exports_;
};

}  // namespace

std::vector<std::string> Link(const Image& image, const LibraryParts& parts,
                              const LinkOptions& options, formats::OutputFile& output) {
  return Linker(parts, options).Run(image, output);
}

}  // namespace weir::aot
