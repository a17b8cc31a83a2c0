#include "runtime/collectives/open_mpi.h"

#include <dlfcn.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include "runtime/core/status.h"

namespace weir::collectives {
namespace {

// The binary interface of libmpi.so.40, which is Open MPI 3 to 5. A handle is a pointer.
constexpr char kLibraryName[] = "libmpi.so.40";
constexpr int kAnySource = -1;
constexpr int kThreadSerialized = 2;
using Handle = void*;

struct MpiStatus {
  int source;
  int tag;
  int error;
  int cancelled;
  size_t bytes;
};

// A message travels as a header (channel, dtype, sizes...) and then its elements, in pieces that
// MPI's int can count.
constexpr int kHeaderTag = 0;
constexpr int kElementsTag = 1;
constexpr size_t kFixedHeaderFields = 2;
constexpr int64_t kMaxPieceBytes = int64_t{1} << 30;

int CountIn(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? 0 : static_cast<int>(std::strtol(text, nullptr, /*base=*/10));
}

int ParentOf(int process) {
  std::ifstream status(StrCat("/proc/", process, "/status"));
  int parent = 0;
  for (std::string word; status >> word;) {
    if (word == "PPid:" && status >> parent) break;
  }
  return parent;
}

// The launcher, or its daemon, is an ancestor of this process and lies in PREFIX/bin.
std::vector<std::string> PlacesOfLibrary() {
  if (const char* given = std::getenv("WEIR_MPI_LIBRARY")) return {given};

  std::vector<std::string> places;
  for (int process = getppid(); process > 0; process = ParentOf(process)) {
    std::error_code error;
    const auto program = std::filesystem::read_symlink(StrCat("/proc/", process, "/exe"), error);
    const std::string name = program.filename();
    if (name.starts_with("prte") || name.starts_with("orte")) {
      places.push_back(program.parent_path().parent_path() / "lib" / kLibraryName);
    }
  }
  places.emplace_back(kLibraryName);
  return places;
}

// It stays loaded, as MPI cannot be started twice. Its plug-ins need its symbols to be global.
void* LoadLibrary() {
  for (const std::string& place : PlacesOfLibrary()) {
    if (void* library = dlopen(place.c_str(), RTLD_NOW | RTLD_GLOBAL)) return library;
  }
  FailWith(StatusCode::kNotFound, "cannot load Open MPI: ", std::string(dlerror()),
           "; set WEIR_MPI_LIBRARY to the path of ", kLibraryName);
}

Handle FindSymbol(void* library, const char* name) {
  Handle symbol = dlsym(library, name);
  Require(symbol != nullptr, "the MPI library has no ", name, "; it must be Open MPI");
  return symbol;
}

// A function of the library, whose errors are thrown.
template <typename... Parameters>
class Function {
 public:
  Function(void* library, const char* name)
      : name_(name), code_(reinterpret_cast<int (*)(Parameters...)>(FindSymbol(library, name))) {}

  void operator()(Parameters... arguments) const {
    const int error = code_(arguments...);
    if (error != 0) FailWith(StatusCode::kInternal, name_, " failed with error ", error);
  }

 private:
  const char* name_;
  int (*code_)(Parameters...);
};

struct Library {
  void* file = LoadLibrary();
  Handle world = FindSymbol(file, "ompi_mpi_comm_world");
  Handle byte = FindSymbol(file, "ompi_mpi_byte");
  Function<int*, char***, int, int*> init{file, "MPI_Init_thread"};
  Function<Handle, int*> rank{file, "MPI_Comm_rank"};
  Function<Handle, int*> size{file, "MPI_Comm_size"};
  Function<const void*, int, Handle, int, int, Handle, Handle*> send{file, "MPI_Isend"};
  Function<Handle*, int*, MpiStatus*> test{file, "MPI_Test"};
  Function<int, int, Handle, int*, MpiStatus*> probe{file, "MPI_Iprobe"};
  Function<void*, int, Handle, int, int, Handle, MpiStatus*> receive{file, "MPI_Recv"};
  Function<> finalize{file, "MPI_Finalize"};
  Function<Handle, int> abort{file, "MPI_Abort"};
};

class OpenMpi final : public Transport {
 public:
  OpenMpi() {
    int threading = 0;
    mpi_.init(nullptr, nullptr, kThreadSerialized, &threading);
    Require(threading >= kThreadSerialized, "this Open MPI cannot be called from several threads");
    mpi_.rank(mpi_.world, &rank_);
    mpi_.size(mpi_.world, &size_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  void Post(Message message) override {
    const Tensor& tensor = message.tensor;
    std::vector<int64_t> header = {message.channel, static_cast<int64_t>(tensor.dtype())};
    header.insert(header.end(), tensor.shape().begin(), tensor.shape().end());
    PostBytes(Tensor::Vector(header), message.rank, kHeaderTag);
    PostBytes(tensor, message.rank, kElementsTag);
  }

  std::optional<Message> Poll() override {
    int has_arrived = 0;
    MpiStatus status{};
    mpi_.probe(kAnySource, kHeaderTag, mpi_.world, &has_arrived, &status);
    if (has_arrived == 0) return std::nullopt;

    const auto field_count = static_cast<int64_t>(status.bytes / sizeof(int64_t));
    const Dims header =
        Receive(DType::kInt64, {field_count}, status.source, kHeaderTag).ToIntegers();
    const std::optional<DType> dtype =
        header.size() < kFixedHeaderFields ? std::nullopt : DTypeFromNumber(header[1]);
    Require(dtype && IsPlainData(*dtype), "rank ", status.source, " is not running Weir");
    const Dims shape(header.begin() + kFixedHeaderFields, header.end());
    return Message{status.source, header[0], Receive(*dtype, shape, status.source, kElementsTag)};
  }

  bool IsSending() override {
    sendings_.remove_if([&](Sending& sending) {
      int is_done = 0;
      mpi_.test(&sending.request, &is_done, nullptr);
      return is_done != 0;
    });
    return !sendings_.empty();
  }

  void Close() override { mpi_.finalize(); }
  void Abort(int exit_status) override { mpi_.abort(mpi_.world, exit_status); }

 private:
  struct Sending {
    // Keeps the bytes alive.
    Tensor tensor;
    Handle request = nullptr;
  };

  static int PieceAt(int64_t offset, const Tensor& tensor) {
    return static_cast<int>(std::min(kMaxPieceBytes, tensor.byte_size() - offset));
  }

  void PostBytes(const Tensor& tensor, int target, int tag) {
    for (int64_t offset = 0; offset < tensor.byte_size(); offset += kMaxPieceBytes) {
      sendings_.push_back({tensor});
      mpi_.send(tensor.data() + offset, PieceAt(offset, tensor), mpi_.byte, target, tag, mpi_.world,
                &sendings_.back().request);
    }
  }

  Tensor Receive(DType dtype, const Dims& shape, int source, int tag) const {
    Tensor tensor = Tensor::Uninitialized(dtype, shape);
    for (int64_t offset = 0; offset < tensor.byte_size(); offset += kMaxPieceBytes) {
      mpi_.receive(tensor.mutable_data() + offset, PieceAt(offset, tensor), mpi_.byte, source, tag,
                   mpi_.world, nullptr);
    }
    return tensor;
  }

  Library mpi_;
  int rank_ = 0;
  int size_ = 1;
  std::list<Sending> sendings_;
};

}  // namespace

std::unique_ptr<Transport> ConnectToOpenMpi() {
  return CountIn("OMPI_COMM_WORLD_SIZE") > 1 ? std::make_unique<OpenMpi>() : nullptr;
}

}  // namespace weir::collectives
