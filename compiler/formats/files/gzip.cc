#include "compiler/formats/files/gzip.h"

#include <zlib.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>

#include "runtime/core/status.h"

namespace weir::formats {
namespace {

constexpr size_t kPieceBytes = 1 << 20;
// Added to the size of zlib's window, this asks for gzip's header and checksum.
constexpr int kGzipFraming = 16;

// Returns what follows the member.
std::string_view InflateMember(std::string_view compressed, std::string& piece,
                               const std::function<void(std::string_view)>& sink) {
  z_stream stream{};
  Require(inflateInit2(&stream, MAX_WBITS + kGzipFraming) == Z_OK, "zlib does not start");
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> ender(&stream, &inflateEnd);
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(compressed.data()));

  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.avail_in = std::min(kPieceBytes, compressed.size() - stream.total_in);
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    Require(status != Z_BUF_ERROR, "it is cut short; did its download finish?");
    Require(status == Z_OK || status == Z_STREAM_END, "its compressed data is damaged");
    sink({piece.data(), piece.size() - stream.avail_out});
  }
  return compressed.substr(stream.total_in);
}

}  // namespace

bool LooksLikeGzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

void Gunzip(std::string_view compressed, const std::function<void(std::string_view)>& sink) {
  std::string piece(kPieceBytes, '\0');
  do {
    compressed = InflateMember(compressed, piece, sink);
  } while (LooksLikeGzip(compressed));
}

}  // namespace weir::formats
