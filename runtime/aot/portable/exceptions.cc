// Throwing and catching, by the Itanium C++ ABI, on the system's unwinder. Only classes are thrown,
// and they are caught by reference.

#include <unwind.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <new>
#include <optional>
#include <typeinfo>

#include "runtime/aot/portable/architecture.h"

namespace {

constexpr uint64_t kOurExceptions = 0x57454952432b2b00;  // "WEIRC++"

// The thrown object follows it.
struct Thrown {
  static Thrown& OfObject(void* object) { return static_cast<Thrown*>(object)[-1]; }
  static Thrown& OfUnwinding(void* unwinding) {
    return OfObject(static_cast<_Unwind_Exception*>(unwinding) + 1);
  }

  const std::type_info* type = nullptr;
  void (*destroy)(void*) = nullptr;
  // The object, as the base class that its handler names.
  void* caught_as = nullptr;
  Thrown* caught_before = nullptr;
  int handlers = 0;
  bool is_rethrown = false;
  _Unwind_Exception unwinding{};
};

thread_local Thrown* caught_last = nullptr;

// DWARF's encodings of numbers.
enum Encoding : uint8_t {
  kUleb128 = 0x01,
  kUnsigned4 = 0x03,
  kSigned4 = 0x0b,
  kFormat = 0x0f,
  kRelative = 0x10,
  kIndirect = 0x80,
  kOmitted = 0xff,
};

int WidthOf(uint8_t encoding) {
  return (encoding & kFormat) == kUnsigned4 || (encoding & kFormat) == kSigned4 ? 4 : 8;
}

// Reads the table in which the compiler lists a function's landing pads.
struct Cursor {
  template <typename T>
  T Fixed() {
    T value;
    std::memcpy(&value, at, sizeof(value));
    at += sizeof(value);
    return value;
  }

  int64_t Leb128(bool is_signed) {
    uint64_t value = 0;
    int shift = 0;
    for (bool more = true; more; shift += 7) {
      value |= uint64_t{*at & 0x7fU} << shift;
      more = *at++ >= 0x80;
    }
    if (is_signed && (at[-1] & 0x40) != 0) value |= ~uint64_t{0} << shift;
    return static_cast<int64_t>(value);
  }

  uintptr_t Number(uint8_t encoding) {
    const auto place = reinterpret_cast<uintptr_t>(at);
    uintptr_t value = 0;
    if ((encoding & kFormat) == kUleb128) {
      value = Leb128(false);
    } else {
      value = WidthOf(encoding) == 4 ? Fixed<int32_t>() : Fixed<int64_t>();
    }
    if (value != 0 && (encoding & kRelative) != 0) value += place;
    if (value != 0 && (encoding & kIndirect) != 0) value = *reinterpret_cast<uintptr_t*>(value);
    return value;
  }

  const uint8_t* at;
};

struct Landing {
  uintptr_t address = 0;
  // Which handler takes the exception, or 0 if the pad only cleans up.
  int64_t selector = 0;
};

// `thrown` is null for another language's exception, which nothing here catches.
int64_t FindSelector(Cursor action, const uint8_t* types, uint8_t type_encoding, Thrown* thrown) {
  while (thrown != nullptr) {
    if (const int64_t selector = action.Leb128(true); selector > 0) {
      const auto* wanted = reinterpret_cast<const __cxxabiv1::__class_type_info*>(
          Cursor{types - selector * WidthOf(type_encoding)}.Number(type_encoding));
      thrown->caught_as = thrown + 1;
      if (wanted == nullptr || thrown->type->__do_upcast(wanted, &thrown->caught_as))
        return selector;
    }
    const int64_t distance = Cursor(action).Leb128(true);
    if (distance == 0) break;
    action.at += distance;
  }
  return 0;
}

Landing FindLanding(_Unwind_Context* frame, Thrown* thrown) {
  Cursor table = {static_cast<const uint8_t*>(_Unwind_GetLanguageSpecificData(frame))};
  if (table.at == nullptr) return {};
  const uintptr_t function = _Unwind_GetRegionStart(frame);
  const uintptr_t call = _Unwind_GetIP(frame) - 1 - function;

  if (table.Fixed<uint8_t>() != kOmitted) std::terminate();
  const auto type_encoding = table.Fixed<uint8_t>();
  const int64_t types_offset = type_encoding == kOmitted ? 0 : table.Leb128(false);
  const uint8_t* types = table.at + types_offset;
  const auto site_encoding = table.Fixed<uint8_t>();
  const int64_t sites_bytes = table.Leb128(false);
  const uint8_t* actions = table.at + sites_bytes;

  while (table.at < actions) {
    const uintptr_t start = table.Number(site_encoding);
    const uintptr_t length = table.Number(site_encoding);
    const uintptr_t pad = table.Number(site_encoding);
    const int64_t action = table.Leb128(false);
    if (call - start >= length) continue;
    if (pad == 0) return {};
    return {function + pad,
            action == 0 ? 0 : FindSelector({actions + action - 1}, types, type_encoding, thrown)};
  }
  std::terminate();
}

[[noreturn]] void Raise(Thrown& thrown) {
  _Unwind_RaiseException(&thrown.unwinding);
  std::terminate();
}

}  // namespace

void std::terminate() noexcept { std::abort(); }

namespace __cxxabiv1 {
extern "C" {

void* __cxa_allocate_exception(size_t bytes) noexcept {
  void* memory = std::malloc(sizeof(Thrown) + bytes);
  if (memory == nullptr) std::terminate();
  auto* thrown = new (memory) Thrown;
  return thrown + 1;
}

void __cxa_free_exception(void* object) noexcept { std::free(&Thrown::OfObject(object)); }

void __cxa_throw(void* object, std::type_info* type, void (*destroy)(void*)) {
  Thrown& thrown = Thrown::OfObject(object);
  thrown.type = type;
  thrown.destroy = destroy;
  thrown.unwinding.exception_class = kOurExceptions;
  Raise(thrown);
}

void __cxa_rethrow() {
  caught_last->is_rethrown = true;
  Raise(*caught_last);
}

void* __cxa_begin_catch(void* unwinding) noexcept {
  Thrown& thrown = Thrown::OfUnwinding(unwinding);
  thrown.is_rethrown = false;
  if (thrown.handlers++ == 0) {
    thrown.caught_before = caught_last;
    caught_last = &thrown;
  }
  return thrown.caught_as;
}

void __cxa_end_catch() {
  Thrown& thrown = *caught_last;
  if (--thrown.handlers > 0) return;
  caught_last = thrown.caught_before;
  if (thrown.is_rethrown) return;
  if (thrown.destroy != nullptr) thrown.destroy(&thrown + 1);
  std::free(&thrown);
}

void __cxa_pure_virtual() { std::terminate(); }

_Unwind_Reason_Code __gxx_personality_v0(int /*version*/, _Unwind_Action phase, uint64_t kind,
                                         _Unwind_Exception* unwinding, _Unwind_Context* frame) {
  Thrown* thrown = kind == kOurExceptions ? &Thrown::OfUnwinding(unwinding) : nullptr;
  const Landing landing = FindLanding(frame, thrown);
  if ((phase & _UA_SEARCH_PHASE) != 0) {
    return landing.selector == 0 ? _URC_CONTINUE_UNWIND : _URC_HANDLER_FOUND;
  }
  if (landing.address == 0) return _URC_CONTINUE_UNWIND;

  const auto first_register = static_cast<int>(kWeirExceptionRegister);
  _Unwind_SetGR(frame, first_register, reinterpret_cast<uintptr_t>(unwinding));
  _Unwind_SetGR(frame, first_register + 1, landing.selector);
  _Unwind_SetIP(frame, landing.address);
  return _URC_INSTALL_CONTEXT;
}

}  // extern "C"
}  // namespace __cxxabiv1
