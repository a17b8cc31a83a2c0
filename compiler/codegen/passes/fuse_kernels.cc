#include "compiler/codegen/passes/fuse_kernels.h"

#include <algorithm>
#include <set>

namespace weir::codegen {
namespace {

using Kind = Statement::Kind;

// Beyond these, a kernel runs out of registers and compiles slowly.
constexpr size_t kMostStatements = 160;
constexpr size_t kMostBuffers = 24;

// The one direct access of the given kind that `body` makes to `buffer`.
std::optional<Access> SoleAccess(const Body& body, Kind kind, BufferId buffer) {
  std::optional<Access> sole;
  for (const Statement& statement : body.statements) {
    if (statement.kind != kind || statement.access.buffer != buffer) continue;
    if (!statement.is_direct() || (sole && *sole != statement.access)) return std::nullopt;
    sole = statement.access;
  }
  return sole;
}

void SplitWithAccess(Kernel& kernel, Access& access, int axis, const Extent& outer,
                     const Extent& inner) {
  SplitAxis(kernel, axis, outer, inner);
  access.strides.insert(access.strides.begin() + axis, access.strides[axis] * inner);
}

// Splits axes until `host` and `guest` walk the same elements of a buffer with
// the same steps, and then puts the guest on the host's axes. Host axes that do
// not move through the buffer must be reduced ones.
bool AlignAxes(Kernel& host, Access in_host, Kernel& guest, Access in_guest) {
  if (in_host.offset != in_guest.offset) return false;
  Permutation order;
  for (int axis = 0; axis < host.rank(); ++axis) {
    if (host.axes[axis].size == 1 || in_host.strides[axis] == 0) continue;
    auto same_step = std::ranges::find(in_guest.strides, in_host.strides[axis]);
    if (same_step == in_guest.strides.end()) continue;

    const auto match = static_cast<int>(same_step - in_guest.strides.begin());
    const Extent ours = host.axes[axis].size;
    const Extent theirs = guest.axes[match].size;
    if (ours == theirs) continue;
    if (std::optional<Extent> outer = ExactDiv(theirs, ours)) {
      SplitWithAccess(guest, in_guest, match, *outer, ours);
    } else if (outer = ExactDiv(ours, theirs); outer && host.axes[axis].role != Role::kColumn &&
                                               host.kind != Kernel::Kind::kWinograd) {
      SplitWithAccess(host, in_host, axis, *outer, theirs);
    } else {
      return false;
    }
    axis = -1;
  }

  for (int axis = 0; axis < host.rank(); ++axis) {
    order.push_back(-1);
    if (host.axes[axis].size == 1) continue;
    if (in_host.strides[axis] == 0 && host.axes[axis].role == Role::kReduce) continue;
    const int64_t match =
        std::ranges::find(in_guest.strides, in_host.strides[axis]) - in_guest.strides.begin();
    if (match == guest.rank() || std::ranges::count(order, match)) return false;
    order.back() = match;
  }
  if (std::ranges::count(order, -1) + guest.rank() != host.rank()) return false;
  ReorderAxes(guest, order);
  return true;
}

// Appends `source` to `target`. A load of an element that `target` stores becomes the stored value.
std::optional<std::vector<ValueId>> AppendForwarding(Body& target, Body source) {
  std::vector<ValueId> arguments;
  for (Statement& load : source.statements) {
    if (load.kind != Kind::kLoad) continue;
    auto stores_there = [&](const Statement& store) {
      return store.kind == Kind::kStore && store.access.buffer == load.access.buffer;
    };
    auto store = std::ranges::find_if(target.statements, stores_there);
    if (store == target.statements.end()) continue;
    if (!load.is_direct() || SoleAccess(target, Kind::kStore, load.access.buffer) != load.access) {
      return std::nullopt;
    }
    load = {.kind = Kind::kParameter, .dtype = load.dtype, .bits = arguments.size()};
    arguments.push_back(store->stored_value());
  }
  return target.Inline(source, arguments);
}

// Strides along axes of size 1 mean nothing, and would hide that two accesses are the same.
void ClearUnitStrides(Kernel& kernel) {
  ForEachAccess(kernel, [&](Statement& statement) {
    for (int axis = 0; axis < kernel.rank(); ++axis) {
      if (kernel.axes[axis].size == 1) statement.access.strides[axis] = 0;
    }
  });
}

bool StoresColumnsTogether(const Kernel& kernel) {
  const Permutation columns = AxesWithRole(kernel, Role::kColumn);
  return columns.empty() ||
         std::ranges::all_of(kernel.epilogue.statements, [&](const Statement& x) {
           return x.kind != Kind::kStore || x.access.strides[columns[0]] == 1;
         });
}

bool IsPlainMap(const Kernel& kernel) {
  return kernel.kind == Kernel::Kind::kMap && AxesWithRole(kernel, Role::kSerial).empty();
}

bool UpdatesInPlace(const Kernel& kernel) {
  const std::vector<BufferId> stored = StoredBuffers(kernel);
  return std::ranges::find_first_of(stored, LoadedBuffers(kernel)) != stored.end();
}

void MergeLabels(Kernel& host, const Kernel& guest) {
  if (host.message.empty()) host.message = guest.message;
  for (const std::string& node : guest.nodes) {
    if (!std::ranges::count(host.nodes, node)) host.nodes.push_back(node);
  }
}

// `producer` with `consumer`, which reads its `link`, in its epilogue.
std::optional<Kernel> WithEpilogue(Kernel producer, Kernel consumer, BufferId link) {
  const std::optional<Access> stored = SoleAccess(producer.epilogue, Kind::kStore, link);
  const std::optional<Access> loaded = SoleAccess(consumer.epilogue, Kind::kLoad, link);
  if (!stored || !loaded || !AlignAxes(producer, *stored, consumer, *loaded)) return std::nullopt;
  ClearUnitStrides(producer);
  if (!AppendForwarding(producer.epilogue, consumer.epilogue) || !StoresColumnsTogether(producer)) {
    return std::nullopt;
  }
  MergeLabels(producer, consumer);
  return producer;
}

// `reduction` with `producer`, whose `link` it reads, in its prologue.
std::optional<Kernel> WithPrologue(Kernel reduction, Kernel producer, BufferId link) {
  const std::optional<Access> loaded = SoleAccess(reduction.prologue, Kind::kLoad, link);
  const std::optional<Access> stored = SoleAccess(producer.epilogue, Kind::kStore, link);
  if (!stored || !loaded) return std::nullopt;
  // An element that is read again and again would be computed as often.
  for (int axis = 0; axis < reduction.rank(); ++axis) {
    if (loaded->strides[axis] == 0) return std::nullopt;
  }
  if (!AlignAxes(reduction, *loaded, producer, *stored)) return std::nullopt;

  Body prologue = producer.epilogue;
  std::optional<std::vector<ValueId>> results = AppendForwarding(prologue, reduction.prologue);
  if (!results) return std::nullopt;
  prologue.results = *results;
  prologue.RemoveStores([](const Statement&) { return true; });
  reduction.prologue = std::move(prologue);
  MergeLabels(reduction, producer);
  return std::ranges::count(LoadedBuffers(reduction), link) ? std::nullopt
                                                            : std::optional(reduction);
}

class Fuser {
 public:
  explicit Fuser(Graph& graph)
      : graph_(graph),
        stretches_(BufferUses(graph).stretches),
        readers_(graph.buffers.size()),
        writers_(graph.buffers.size()) {
    for (int position = 0; position < std::ssize(graph.steps); ++position) Register(position);
  }

  void Run() {
    for (int position = 0; position < std::ssize(graph_.steps); ++position) {
      for (std::optional<int> at = position; at && KernelAt(*at);) at = FuseOnce(*at);
    }
  }

 private:
  using Positions = std::set<int>;

  Kernel* KernelAt(int position) {
    Step& step = graph_.steps[position];
    return step.kind == Step::Kind::kRun ? step.kernels.data() : nullptr;
  }

  void Register(int position) {
    for (BufferId id : ReadBuffers(graph_.steps[position])) readers_[id].insert(position);
    for (BufferId id : WrittenBuffers(graph_.steps[position])) writers_[id].insert(position);
  }

  void Remove(int position) {
    for (BufferId id : ReadBuffers(graph_.steps[position])) readers_[id].erase(position);
    for (BufferId id : WrittenBuffers(graph_.steps[position])) writers_[id].erase(position);
    graph_.steps[position] = {};
  }

  static bool AnyBetween(const Positions& positions, int first, int last) {
    auto next = positions.upper_bound(first);
    return next != positions.end() && *next < last;
  }

  // Whether `kernel` may pass the steps between two positions.
  bool CanMove(const Kernel& kernel, int first, int last) const {
    auto overwritten = [&](BufferId id) { return AnyBetween(writers_[id], first, last); };
    auto disturbs = [&](BufferId id) {
      return AnyBetween(readers_[id], first, last) ||
             (!graph_.buffers[id].written_in_parts && overwritten(id));
    };
    return kernel.message.empty() && std::ranges::none_of(LoadedBuffers(kernel), overwritten) &&
           std::ranges::none_of(StoredBuffers(kernel), disturbs);
  }

  // Fuses the kernel at `position` with one of its producers, and says where the result is.
  std::optional<int> FuseOnce(int position) {
    const Kernel& consumer = *KernelAt(position);
    if (!IsPlainMap(consumer) && consumer.kind != Kernel::Kind::kReduce) return std::nullopt;

    // The latest producer is the likeliest to find all other operands ready.
    std::vector<std::pair<int, BufferId>> links;
    for (BufferId id : LoadedBuffers(consumer)) {
      if (writers_[id].size() != 1) continue;
      const int writer = *writers_[id].begin();
      if (writer < position && KernelAt(writer) && stretches_[writer] == stretches_[position]) {
        links.emplace_back(writer, id);
      }
    }
    std::ranges::sort(links, std::greater());
    for (auto [writer, link] : links) {
      std::optional<int> fused = IsPlainMap(consumer) ? FuseEpilogue(writer, position, link)
                                                      : FusePrologue(writer, position, link);
      if (fused) return fused;
    }
    return std::nullopt;
  }

  std::optional<int> FuseEpilogue(int first, int last, BufferId link) {
    const Kernel& producer = *KernelAt(first);
    const Kernel& consumer = *KernelAt(last);
    // A failure must name one node.
    if (!consumer.message.empty() && (!IsPlainMap(producer) || !producer.message.empty())) {
      return std::nullopt;
    }
    // A contraction may compute a row twice, which would apply an update twice.
    if (UpdatesInPlace(consumer)) return std::nullopt;
    const bool rises = CanMove(consumer, first, last);
    if (!rises && !CanMove(producer, first, last)) return std::nullopt;
    return Replace(first, last, rises ? first : last, WithEpilogue(producer, consumer, link));
  }

  std::optional<int> FusePrologue(int first, int last, BufferId link) {
    const Kernel& producer = *KernelAt(first);
    if (!IsPlainMap(producer) || StoredBuffers(producer).size() != 1 ||
        !IsPrivate(link, first, last) || !CanMove(producer, first, last)) {
      return std::nullopt;
    }
    return Replace(first, last, last, WithPrologue(*KernelAt(last), producer, link));
  }

  // Whether no step but these two reads the buffer.
  bool IsPrivate(BufferId id, int first, int last) const {
    const Positions& readers = readers_[id];
    return graph_.buffers[id].space == Space::kArena &&
           readers.size() == readers.count(first) + readers.count(last);
  }

  std::optional<int> Replace(int first, int last, int position, std::optional<Kernel> fused) {
    if (!fused) return std::nullopt;
    fused->epilogue.RemoveStores(
        [&](const Statement& store) { return IsPrivate(store.access.buffer, first, last); });
    if (fused->epilogue.statements.size() + fused->prologue.statements.size() > kMostStatements ||
        LoadedBuffers(*fused).size() + StoredBuffers(*fused).size() > kMostBuffers) {
      return std::nullopt;
    }
    Normalize(*fused, graph_.hints);
    Remove(first);
    Remove(last);
    graph_.steps[position].kind = Step::Kind::kRun;
    graph_.steps[position].kernels.push_back(*std::move(fused));
    Register(position);
    return position;
  }

  Graph& graph_;
  std::vector<int> stretches_;
  std::vector<Positions> readers_;
  std::vector<Positions> writers_;
};

}  // namespace

void FuseKernels(Graph& graph) {
  Fuser(graph).Run();
  RemoveEmptySteps(graph);
}

}  // namespace weir::codegen
