// Changes protocol buffers field by field, so that they get past the parser.

#ifndef WEIR_TOOLS_FUZZ_MESSAGE_MUTATOR_H_
#define WEIR_TOOLS_FUZZ_MESSAGE_MUTATOR_H_

#include "google/protobuf/message.h"
#include "tools/fuzz/target.h"

namespace weir::fuzz {

// Makes a few changes: numbers at the edges of their ranges, names that stand elsewhere in the
// message, other ops and dtypes, and lists of other lengths.
void MutateMessage(google::protobuf::Message& message, Random& random);

}  // namespace weir::fuzz

#endif  // WEIR_TOOLS_FUZZ_MESSAGE_MUTATOR_H_
