// The state of a session that goes by name: its variables and tables.

#ifndef WEIR_RUNTIME_KERNELS_RESOURCE_STORE_H_
#define WEIR_RUNTIME_KERNELS_RESOURCE_STORE_H_

#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "runtime/core/tensor.h"

namespace weir {

struct ResourceName {
  auto operator<=>(const ResourceName&) const = default;

  std::string container;
  std::string name;
};

// All members may be called from many threads at once. The objects guard their own contents.
class ResourceStore {
 public:
  // The object of this name. The first call for a name makes it with `create`.
  ObjectRef FindOrCreate(const ResourceName& name, const std::function<ObjectRef()>& create);

  // Null if there is none.
  ObjectRef Find(const ResourceName& name) const;

  std::map<ResourceName, ObjectRef> All() const;

 private:
  mutable std::mutex mutex_;
  std::map<ResourceName, ObjectRef> objects_;
};

}  // namespace weir

#endif  // WEIR_RUNTIME_KERNELS_RESOURCE_STORE_H_
