#include "compiler/bridge/tpu/device_assignment.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>

#include "compiler/bridge/tpu/attributes.h"
#include "compiler/dialect/tf_device/ops.h"
#include "runtime/core/status.h"
#include "runtime/kernels/text/wire_format.h"

namespace weir::tpu {
namespace {

using llvm::ArrayRef;
using mlir::FailureOr;
using mlir::Operation;
using Devices = std::vector<DeviceName>;

constexpr llvm::StringLiteral kTopology = "topology";
constexpr llvm::StringLiteral kDeviceAssignment = "device_assignment";

// A place in the mesh: x, y, z, and the core on that chip.
constexpr int64_t kMeshRank = 4;
using Coordinate = std::array<int64_t, kMeshRank>;

enum TopologyField : uint8_t { kMeshShape = 1, kTasks = 2, kTpusPerTask = 3, kCoordinates = 4 };
enum AssignmentField : uint8_t { kReplicaCount = 1, kCoreCount = 2, kCoreDevices = 3 };
constexpr uint64_t kReplicaDeviceIdsField = 1;

// One TPU_SYSTEM for each task, in order.
Devices FindSystems(ArrayRef<DeviceName> devices) {
  Devices systems;
  llvm::copy_if(devices, std::back_inserter(systems), [](const DeviceName& device) {
    return device.type == "TPU_SYSTEM" && device.index == 0;
  });
  Require(!systems.empty(), "no TPU_SYSTEM devices found");
  for (const DeviceName& system : systems) {
    Require(system.job == systems[0].job, "found TPU_SYSTEM devices with conflicting jobs '",
            systems[0].job, "' and '", system.job, "'");
    Require(system.replica == systems[0].replica,
            "found TPU_SYSTEM devices with conflicting replicas '", systems[0].replica.value_or(0),
            "' and '", system.replica.value_or(0), "'");
  }
  std::ranges::stable_sort(systems, {}, &DeviceName::task);
  return systems;
}

// The TPUs of the first system in order, then those of the second, and so on.
Devices FindTpus(ArrayRef<DeviceName> devices, const Devices& systems) {
  std::map<std::string, Devices> by_host;
  for (const DeviceName& device : devices) {
    if (device.type == kTpu) by_host[device.Host().ToString()].push_back(device);
  }

  Devices tpus;
  const size_t per_host = by_host[systems[0].Host().ToString()].size();
  for (const DeviceName& system : systems) {
    Devices& own = by_host[system.Host().ToString()];
    Require(own.size() == per_host, "expected the number of TPU devices per host to be ", per_host,
            ", got ", own.size());
    std::ranges::stable_sort(own, {}, &DeviceName::index);
    llvm::append_range(tpus, own);
  }
  return tpus;
}

std::string Spell(const Coordinate& place) {
  return StrCat("(", place[0], ", ", place[1], ", ", place[2], ", ", place[3], ")");
}

// Which TPU is where.
class Mesh {
 public:
  Mesh(std::string_view topology, int64_t tasks, const Devices& tpus) {
    const auto read = [&](TopologyField field) {
      const auto numbers = Capture([&] { return kernels::ReadNumbers(topology, field); });
      Require(numbers.ok(), "failed to parse 'topology' attribute to TopologyProto");
      return *numbers;
    };
    const auto read_one = [&](TopologyField field) {
      const std::vector<int64_t> numbers = read(field);
      return numbers.empty() ? 0 : numbers.back();
    };
    SetShape(read(kMeshShape));

    const int64_t per_task = std::ssize(tpus) / tasks;
    Require(read_one(kTasks) == tasks,
            "number of tasks from available TPU devices must be 'num_tasks' in 'topology' (",
            read_one(kTasks), "), got ", tasks);
    Require(read_one(kTpusPerTask) == per_task,
            "number of TPU devices available per task must be 'num_tpu_devices_per_task' in "
            "'topology' (",
            read_one(kTpusPerTask), "), got ", per_task);
    const std::vector<int64_t> numbers = read(kCoordinates);
    Require(numbers.size() == tpus.size() * kMeshRank,
            "length of 'device_coordinates' in 'topology' must be 'num_tasks' * "
            "'num_tpus_per_task' * 4 (",
            tasks, " * ", per_task, " * 4), got ", numbers.size());

    const std::vector<Coordinate> places = Places(numbers, kTopology);
    for (const auto [place, tpu] : llvm::zip(places, tpus)) tpus_.emplace(place, tpu);
  }

  // Reads the attribute `source` as distinct places in the mesh.
  std::vector<Coordinate> Places(ArrayRef<int64_t> numbers, std::string_view source) const {
    std::vector<Coordinate> places;
    std::set<Coordinate> seen;
    for (; !numbers.empty(); numbers = numbers.drop_front(kMeshRank)) {
      Coordinate& place = places.emplace_back();
      llvm::copy(numbers.take_front(kMeshRank), place.begin());
      for (const auto [position, size] : llvm::zip(place, shape_)) {
        Require(position >= 0 && position < size, "device coordinate ", Spell(place), " in '",
                source, "' is outside of mesh shape ", Spell(shape_));
      }
      Require(seen.insert(place).second, "'", source, "' has duplicate device coordinate ",
              Spell(place));
    }
    return places;
  }

  const DeviceName& TpuAt(const Coordinate& place) const {
    const auto found = tpus_.find(place);
    Require(found != tpus_.end(), "no TPU device found for 'device_assignment' device coordinate ",
            Spell(place));
    return found->second;
  }

  // XLA counts the cores of a chip first, then along x, y and z.
  int64_t IdOf(const Coordinate& place) const {
    const auto [x, y, z, core] = place;
    return ((((z * shape_[1]) + y) * shape_[0] + x) * shape_[3]) + core;
  }

 private:
  void SetShape(const std::vector<int64_t>& shape) {
    Require(shape.size() == kMeshRank, "'topology' 'mesh_shape' must be rank 4, got rank ",
            shape.size());
    int64_t places = 1;
    for (const auto [axis, size] : llvm::enumerate(shape)) {
      Require(size > 0, "'topology' 'mesh_shape' dimension ", axis, " must be positive, got ",
              size);
      Require(size <= INT32_MAX / places, "'topology' 'mesh_shape' is too large");
      places *= size;
      shape_[axis] = size;
    }
  }

  Coordinate shape_ = {};
  std::map<Coordinate, DeviceName> tpus_;
};

void AssignInOrder(int64_t replicas, int64_t cores, const Devices& tpus, DeviceAssignment& result) {
  Require(replicas == 1 || replicas == std::ssize(tpus), "'num_replicas' must be equal to 1 or ",
          tpus.size(), ", got ", replicas);
  Require(cores == 1, "'num_cores_per_replica' must be equal to 1, got ", cores);
  Require(!tpus.empty(), "no TPU devices found");
  for (const DeviceName& tpu : ArrayRef(tpus).take_front(replicas)) result.cores.push_back({tpu});
}

void AssignByPlace(int64_t replicas, int64_t cores, const Mesh& mesh, ArrayRef<int64_t> numbers,
                   DeviceAssignment& result) {
  Require(std::ssize(numbers) == replicas * cores * kMeshRank,
          "length of 'device_assignment' must be 'num_replicas' * 'num_cores_per_replica' * 4 (",
          replicas, " * ", cores, " * 4), got ", numbers.size());
  const std::vector<Coordinate> places = mesh.Places(numbers, kDeviceAssignment);
  result.cores.resize(replicas);
  std::vector<std::vector<int64_t>> ids(cores);
  for (const auto [i, place] : llvm::enumerate(places)) {
    result.cores[i / cores].push_back(mesh.TpuAt(place));
    ids[i % cores].push_back(mesh.IdOf(place));
  }

  kernels::AppendVarintField(kReplicaCount, replicas, result.proto);
  kernels::AppendVarintField(kCoreCount, cores, result.proto);
  for (const std::vector<int64_t>& of_core : ids) {
    std::string message;
    kernels::AppendPackedField(kReplicaDeviceIdsField, of_core, message);
    kernels::AppendDelimitedField(kCoreDevices, message, result.proto);
  }
}

DeviceAssignment Assign(Operation* cluster, int64_t replicas, int64_t cores,
                        ArrayRef<DeviceName> devices) {
  const Devices systems = FindSystems(devices);
  const Devices tpus = FindTpus(devices, systems);
  const llvm::StringRef topology = Text(cluster, kTopology);
  const llvm::SmallVector<int64_t> places = Numbers(cluster, kDeviceAssignment);

  DeviceAssignment result;
  result.compiler = systems[0].Host();
  if (topology.empty()) {
    Require(places.empty(), "'device_assignment' must not be set when 'topology' is not set");
    AssignInOrder(replicas, cores, tpus, result);
  } else {
    AssignByPlace(replicas, cores, Mesh(topology, std::ssize(systems), tpus), places, result);
  }
  return result;
}

FailureOr<std::vector<std::string>> FirstCpu(Operation* cluster, ArrayRef<DeviceName> devices) {
  std::set<std::string> cpus;
  for (const DeviceName& device : devices) {
    if (device.type == "CPU" && device.index == 0) cpus.insert(device.ToString());
  }
  if (cpus.empty()) return cluster->emitOpError("has host ops, but 'tf.devices' lists no CPU");
  return std::vector{*cpus.begin()};
}

}  // namespace

FailureOr<Devices> ListedDevices(mlir::ModuleOp module) {
  const mlir::Attribute listed = module->getAttr("tf.devices");
  llvm::SmallVector<mlir::Attribute> names;
  if (const auto list = llvm::dyn_cast_if_present<mlir::ArrayAttr>(listed)) {
    llvm::append_range(names, list);
  } else if (const auto described = llvm::dyn_cast_if_present<mlir::DictionaryAttr>(listed)) {
    for (const mlir::NamedAttribute entry : described) names.push_back(entry.getName());
  } else if (listed) {
    return module.emitOpError("bad 'tf.devices' attribute");
  }

  Devices devices;
  for (const auto [i, name] : llvm::enumerate(names)) {
    const auto text = llvm::dyn_cast<mlir::StringAttr>(name);
    if (!text) {
      return module.emitOpError("bad 'tf.devices' attribute at index ") << i << ", not a string";
    }
    const std::optional<DeviceName> device = DeviceName::Parse(text);
    if (!device) {
      return module.emitOpError("bad 'tf.devices' attribute, '")
             << text.getValue() << "', not a valid device";
    }
    devices.push_back(*device);
  }
  return devices;
}

FailureOr<DeviceAssignment> AssignDevices(Operation* cluster, int64_t replicas,
                                          ArrayRef<DeviceName> devices) {
  const FailureOr<int64_t> cores = CoresPerReplica(cluster);
  if (mlir::failed(cores)) return mlir::failure();
  if (!cluster->hasAttrOfType<mlir::StringAttr>(kTopology)) return Missing(cluster, kTopology);
  const auto places = cluster->getAttrOfType<mlir::ArrayAttr>(kDeviceAssignment);
  if (!places) return Missing(cluster, kDeviceAssignment);
  for (const auto [i, number] : llvm::enumerate(places)) {
    if (llvm::isa<mlir::IntegerAttr>(number)) continue;
    return cluster->emitError("error in fetching tpu device coordinates: bad '")
           << kDeviceAssignment << "' attribute at index " << i << ", not an int";
  }

  const Result<DeviceAssignment> assignment =
      Capture([&] { return Assign(cluster, replicas, *cores, devices); });
  if (assignment.ok()) return *assignment;
  return cluster->emitError("error in fetching TPU compilation/execution devices: ")
         << assignment.status().message();
}

FailureOr<std::vector<std::string>> HostsOf(Operation* cluster, ArrayRef<DeviceName> devices) {
  std::vector<std::string> hosts;
  if (cluster->getParentOfType<tf_device::ReplicateOp>()) {
    const int64_t cores =
        std::clamp<int64_t>(Number(cluster, kNumCoresPerReplica, 1), 1, kMaxDevices);
    for (const int64_t core : llvm::seq(cores)) hosts.push_back(HostAlias(core));
    return hosts;
  }
  if (!HasTpu(devices)) return FirstCpu(cluster, devices);

  const FailureOr<DeviceAssignment> assignment = AssignDevices(cluster, /*replicas=*/1, devices);
  if (mlir::failed(assignment)) return mlir::failure();
  for (const DeviceName& core : assignment->cores.front()) hosts.push_back(core.Host().ToString());
  return hosts;
}

bool HasTpu(ArrayRef<DeviceName> devices) {
  return llvm::any_of(devices, [](const DeviceName& device) { return device.type == kTpu; });
}

}  // namespace weir::tpu
