// Which of a replica's devices hold which part of a tensor: XLA's OpSharding, as a value.

#ifndef WEIR_COMPILER_BRIDGE_SHARDING_SHARDING_H_
#define WEIR_COMPILER_BRIDGE_SHARDING_SHARDING_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace weir {

// A tiled sharding cuts dimension i into tiles()[i] parts of ceil(size / parts) elements, so the
// last parts may be short or empty. Each tile is held by copies() devices.
//
// A Sharding is always well formed: what would make another throws Failure.
class Sharding {
 public:
  // The numbers are those of OpSharding.Type.
  enum class Kind : uint8_t {
    kReplicated = 0,  // Every device holds all of the tensor.
    kMaximal = 1,     // One device does.
    kTuple = 2,       // One sharding for each element of a tuple.
    kTiled = 3,
    kManual = 4,   // The program is already written for each device.
    kUnknown = 5,  // Left to propagation.
  };

  // No sharding names more devices.
  static constexpr int64_t kMaxDevices = 1 << 16;

  // Replicated.
  Sharding() = default;

  static Sharding Maximal(int64_t device);
  static Sharding Tuple(std::vector<Sharding> elements);
  static Sharding Manual() { return Sharding(Kind::kManual); }
  static Sharding Unknown() { return Sharding(Kind::kUnknown); }

  // `devices` is an array of the shape `tiles` + [copies], in row-major order, without repeats.
  static Sharding Tiled(std::vector<int64_t> tiles, std::vector<int64_t> devices,
                        int64_t copies = 1);

  // Cuts dimension `axis` of a tensor of `rank` over the devices 0 to `device_count` - 1.
  static Sharding Along(int64_t axis, int64_t rank, int64_t device_count);

  Kind kind() const { return kind_; }
  bool replicated() const { return kind_ == Kind::kReplicated; }
  bool maximal() const { return kind_ == Kind::kMaximal; }
  bool tuple() const { return kind_ == Kind::kTuple; }
  bool tiled() const { return kind_ == Kind::kTiled; }

  // The devices of a tiled sharding, or the one of a maximal sharding.
  const std::vector<int64_t>& devices() const { return devices_; }
  const std::vector<int64_t>& tiles() const { return tiles_; }
  int64_t copies() const { return copies_; }
  const std::vector<Sharding>& elements() const { return elements_; }

  // The number of distinct tiles; 1 unless tiled.
  int64_t tile_count() const;

  // One more than the highest device that it names; 0 if it names none.
  int64_t device_limit() const;

  // For a tiled sharding: the place in each dimension of the tile that `device` holds, if any.
  std::optional<std::vector<int64_t>> TileOf(int64_t device) const;

  // The shape of a whole tile. Unknown (negative) sizes stay as they are. Throws if the sharding
  // is tiled for another rank.
  std::vector<int64_t> TileShape(std::span<const int64_t> shape) const;

  bool operator==(const Sharding&) const = default;

 private:
  explicit Sharding(Kind kind) : kind_(kind) {}

  Kind kind_ = Kind::kReplicated;
  std::vector<int64_t> tiles_;
  std::vector<int64_t> devices_;
  int64_t copies_ = 1;
  std::vector<Sharding> elements_;
};

// XLA's text: "{replicated}", "{maximal device=0}", "{devices=[2,1,2]0,1,2,3
// last_tile_dim_replicate}", "{{replicated}, {maximal device=1}}".
std::string ToString(const Sharding& sharding);

// 0, 1, 2... in an array of `shape`, transposed by `permutation`, in row-major order.
std::vector<int64_t> TransposedIota(std::span<const int64_t> shape,
                                    std::span<const int64_t> permutation);

}  // namespace weir

#endif  // WEIR_COMPILER_BRIDGE_SHARDING_SHARDING_H_
