// The classes of which the compiler makes its records of types. There are no virtual bases.

#include <bits/cxxabi_forced.h>

#include <cstddef>
#include <cstdint>
#include <typeinfo>

namespace std {

type_info::~type_info() = default;
bool type_info::__is_pointer_p() const { return false; }
bool type_info::__is_function_p() const { return false; }
bool type_info::__do_catch(const type_info*, void**, unsigned) const { return false; }
bool type_info::__do_upcast(const __cxxabiv1::__class_type_info*, void**) const { return false; }

}  // namespace std

namespace __cxxabiv1 {

class __function_type_info : public std::type_info {
 public:
  ~__function_type_info() override;
};

class __pointer_type_info : public std::type_info {
 public:
  ~__pointer_type_info() override;
};

// A class without a base.
class __class_type_info : public std::type_info {
 public:
  // Whether this is `target` or derives from it. If so, moves `object` to that part of it.
  bool __do_upcast(const __class_type_info* target, void** object) const override;
};

// A class with one base, at its start.
class __si_class_type_info : public __class_type_info {
 public:
  bool __do_upcast(const __class_type_info* target, void** object) const override;

  const __class_type_info* base;
};

// Any other class.
class __vmi_class_type_info : public __class_type_info {
 public:
  struct Base {
    static constexpr int kFlagBits = 8;

    const __class_type_info* type;
    int64_t offset_and_flags;
  };

  bool __do_upcast(const __class_type_info* target, void** object) const override;

  uint32_t flags;
  uint32_t base_count;
  Base bases[];
};

// libstdc++'s headers catch this, the cancellation of a thread. Nothing here throws it.
__forced_unwind::~__forced_unwind() noexcept = default;

__function_type_info::~__function_type_info() = default;
__pointer_type_info::~__pointer_type_info() = default;

bool __class_type_info::__do_upcast(const __class_type_info* target, void** /*object*/) const {
  return *this == *target;
}

bool __si_class_type_info::__do_upcast(const __class_type_info* target, void** object) const {
  return *this == *target || base->__do_upcast(target, object);
}

bool __vmi_class_type_info::__do_upcast(const __class_type_info* target, void** object) const {
  if (*this == *target) return true;
  for (const Base* base = bases; base < bases + base_count; ++base) {
    void* part = static_cast<char*>(*object) + (base->offset_and_flags >> Base::kFlagBits);
    if (!base->type->__do_upcast(target, &part)) continue;
    *object = part;
    return true;
  }
  return false;
}

extern "C" void* __dynamic_cast(void* object, const __class_type_info* /*from*/,
                                const __class_type_info* to, ptrdiff_t /*hint*/) {
  // What precedes the functions in a virtual table.
  struct Prefix {
    ptrdiff_t offset_to_whole;
    const __class_type_info* whole_type;
  };
  const Prefix& prefix = (*static_cast<const Prefix**>(object))[-1];
  void* part = static_cast<char*>(object) + prefix.offset_to_whole;
  return prefix.whole_type->__do_upcast(to, &part) ? part : nullptr;
}

}  // namespace __cxxabiv1
