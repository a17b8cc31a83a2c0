#include "runtime/core/status.h"

#include <new>
#include <stdexcept>

namespace weir {

Status Status::WithContext(std::string_view context) const {
  return ok() ? Status() : Status(code_, StrCat(context, ": ", message_));
}

void Throw(Status status) { throw Failure(std::move(status)); }

void ThrowPieces(StatusCode code, std::initializer_list<Piece> pieces) {
  Throw(Status(code, JoinPieces(pieces)));
}

Status CurrentExceptionStatus() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.status();
  } catch (const std::bad_alloc&) {
    return {StatusCode::kResourceExhausted, "out of memory"};
  } catch (const std::length_error&) {
    return {StatusCode::kResourceExhausted, "out of memory"};
  } catch (const std::exception& error) {
    return {StatusCode::kInternal, StrCat("internal error: ", error.what())};
  } catch (...) {
    return {StatusCode::kInternal, "internal error: an exception of unknown type"};
  }
}

}  // namespace weir
