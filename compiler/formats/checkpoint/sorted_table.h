// LevelDB's table format, in which a checkpoint keeps its index.

#ifndef WEIR_COMPILER_FORMATS_CHECKPOINT_SORTED_TABLE_H_
#define WEIR_COMPILER_FORMATS_CHECKPOINT_SORTED_TABLE_H_

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace weir::formats {

using SortedTable = std::map<std::string, std::string, std::less<>>;

bool LooksLikeSortedTable(std::string_view file);

// Reads every record, checking each block's checksum. Throws a Failure.
SortedTable ReadSortedTable(std::string_view file);

// The bytes of a file that holds `table`.
std::string EncodeSortedTable(const SortedTable& table);

}  // namespace weir::formats

#endif  // WEIR_COMPILER_FORMATS_CHECKPOINT_SORTED_TABLE_H_
