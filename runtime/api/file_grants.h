// Turns what the user allows into what a session's kernels may do with files.

#ifndef WEIR_RUNTIME_API_FILE_GRANTS_H_
#define WEIR_RUNTIME_API_FILE_GRANTS_H_

#include <string>

#include "runtime/api/session_options.h"
#include "runtime/kernels/file_access.h"

namespace weir {

// `model_file` is the file that holds the graph. Throws a Failure.
kernels::FileGrants GrantsFor(const std::string& model_file, const SessionOptions& options);

}  // namespace weir

#endif  // WEIR_RUNTIME_API_FILE_GRANTS_H_
