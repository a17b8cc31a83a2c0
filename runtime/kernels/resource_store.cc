#include "runtime/kernels/resource_store.h"

#include <functional>
#include <map>
#include <mutex>

#include "runtime/core/tensor.h"

namespace weir {

ObjectRef ResourceStore::FindOrCreate(const ResourceName& name,
                                      const std::function<ObjectRef()>& create) {
  const std::scoped_lock lock(mutex_);
  auto found = objects_.find(name);
  if (found == objects_.end()) found = objects_.emplace(name, create()).first;
  return found->second;
}

ObjectRef ResourceStore::Find(const ResourceName& name) const {
  const std::scoped_lock lock(mutex_);
  const auto found = objects_.find(name);
  return found == objects_.end() ? nullptr : found->second;
}

std::map<ResourceName, ObjectRef> ResourceStore::All() const {
  const std::scoped_lock lock(mutex_);
  return objects_;
}

}  // namespace weir
