#include "runtime/api/c/border.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string_view>
#include <system_error>
#include <utility>

namespace weir::c {
namespace {

TF_Code CodeOfErrorNumber(int number) {
  switch (number) {
    case 0:
      return TF_OK;
    case EINVAL:
    case ENAMETOOLONG:
    case E2BIG:
    case EDOM:
    case EFAULT:
    case EILSEQ:
    case ENOTTY:
    case ESPIPE:
      return TF_INVALID_ARGUMENT;
    case ETIMEDOUT:
      return TF_DEADLINE_EXCEEDED;
    case ENOENT:
    case ENODEV:
    case ENXIO:
    case ESRCH:
      return TF_NOT_FOUND;
    case EEXIST:
    case EALREADY:
      return TF_ALREADY_EXISTS;
    case EPERM:
    case EACCES:
    case EROFS:
      return TF_PERMISSION_DENIED;
    case ENOTEMPTY:
    case EISDIR:
    case ENOTDIR:
    case EBADF:
    case EBUSY:
    case EPIPE:
      return TF_FAILED_PRECONDITION;
    case ENOSPC:
    case EMFILE:
    case ENFILE:
    case ENOMEM:
      return TF_RESOURCE_EXHAUSTED;
    case EFBIG:
    case EOVERFLOW:
    case ERANGE:
      return TF_OUT_OF_RANGE;
    case ENOSYS:
    case ENOTSUP:
    case EXDEV:
      return TF_UNIMPLEMENTED;
    case EAGAIN:
    case EINTR:
    case ECONNREFUSED:
    case ECONNRESET:
      return TF_UNAVAILABLE;
    case EDEADLK:
      return TF_ABORTED;
    case ECANCELED:
      return TF_CANCELLED;
    default:
      return TF_UNKNOWN;
  }
}

}  // namespace

void Report(Status outcome, TF_Status* status) {
  if (status == nullptr) return;
  status->status = std::move(outcome);
  status->payloads.clear();
}

void FillBuffer(std::string_view bytes, TF_Buffer* buffer) {
  Require(buffer != nullptr && buffer->data == nullptr, "the buffer to fill must be empty");
  // One byte more, so that even no bytes have an address.
  void* copy = std::malloc(bytes.size() + 1);
  if (copy == nullptr) throw std::bad_alloc();
  std::memcpy(copy, bytes.data(), bytes.size());
  *buffer = {copy, bytes.size(), [](void* data, size_t /*length*/) { std::free(data); }};
}

}  // namespace weir::c

using weir::c::TextOf;

TF_Status* TF_NewStatus() { return new TF_Status; }
void TF_DeleteStatus(TF_Status* status) { delete status; }

TF_Code TF_GetCode(const TF_Status* status) { return static_cast<TF_Code>(status->status.code()); }
const char* TF_Message(const TF_Status* status) { return status->status.message().c_str(); }

void TF_SetStatus(TF_Status* status, TF_Code code, const char* message) {
  weir::c::Report({static_cast<weir::StatusCode>(code), code == TF_OK ? "" : TextOf(message)},
                  status);
}

void TF_SetStatusFromIOError(TF_Status* status, int error_number, const char* context) {
  const std::string message =
      TextOf(context) + "; " + std::generic_category().message(error_number);
  TF_SetStatus(status, weir::c::CodeOfErrorNumber(error_number), message.c_str());
}

void TF_SetPayload(TF_Status* status, const char* key, const char* value) {
  if (!status->status.ok()) status->payloads[key] = value;
}

void TF_ForEachPayload(const TF_Status* status, TF_PayloadVisitor visitor, void* capture) {
  for (const auto& [key, value] : status->payloads) visitor(key.c_str(), value.c_str(), capture);
}

TF_Buffer* TF_NewBuffer() { return new TF_Buffer{}; }

TF_Buffer* TF_NewBufferFromString(const void* bytes, size_t length) {
  return weir::c::Guard(nullptr, [&] {
    TF_Buffer buffer = {};
    weir::c::FillBuffer(weir::c::BytesOf(bytes, length), &buffer);
    return new TF_Buffer(buffer);
  });
}

void TF_DeleteBuffer(TF_Buffer* buffer) {
  if (buffer != nullptr && buffer->data_deallocator != nullptr) {
    buffer->data_deallocator(const_cast<void*>(buffer->data), buffer->length);
  }
  delete buffer;
}

TF_Buffer TF_GetBuffer(TF_Buffer* buffer) { return *buffer; }
