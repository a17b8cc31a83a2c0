#include "runtime/api/session_options.h"

#include <cstdlib>
#include <string>

namespace weir {

std::string DefaultCacheDir() {
  const char* cache_home = std::getenv("XDG_CACHE_HOME");
  if (cache_home != nullptr && *cache_home == '/') return std::string(cache_home) + "/weir/models";
  const char* home = std::getenv("HOME");
  if (home != nullptr && *home == '/') return std::string(home) + "/.cache/weir/models";
  return "";
}

}  // namespace weir
