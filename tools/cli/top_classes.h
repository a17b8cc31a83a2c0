// Prints a classifier's answer.

#ifndef WEIR_TOOLS_CLI_TOP_CLASSES_H_
#define WEIR_TOOLS_CLI_TOP_CLASSES_H_

#include <string>
#include <vector>

#include "runtime/api/session.h"

namespace weir::cli {

// One for each line. Throws a Failure.
std::vector<std::string> ReadLabels(const std::string& path);

// The `count` highest scores in each row of each output that holds scores. With labels, those are
// the outputs that have a score for each label. Throws a Failure if there are none.
std::string FormatTopClasses(const NamedTensors& outputs, int count,
                             const std::vector<std::string>& labels);

}  // namespace weir::cli

#endif  // WEIR_TOOLS_CLI_TOP_CLASSES_H_
