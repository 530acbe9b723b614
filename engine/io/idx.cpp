#include "engine/io/idx.h"

#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <memory>

#include "engine/base/error.h"
#include "engine/base/folder.h"
#include "engine/base/text.h"

namespace kiln {
namespace {

constexpr char idxBytes = 0x08;
constexpr char idxDoubles = 0x0e;

/// zlib reads a file that is not gzipped as it is.
class IdxStream {
 public:
  explicit IdxStream(const Path& path) : file_(gzopen(path.c_str(), "rb"), gzclose) {}

  /// Fewer at the end of the file, or where it is damaged. Memory grows only as bytes arrive.
  std::string read(int64_t count) {
    constexpr int64_t block = 1 << 20;
    std::string bytes;
    while (file_ && std::ssize(bytes) < count) {
      const int64_t start = std::ssize(bytes);
      const int64_t wanted = std::min(block, count - start);
      bytes.resize(start + wanted);
      const int found = gzread(file_.get(), &bytes[start], static_cast<unsigned>(wanted));
      bytes.resize(start + std::max(found, 0));
      int code = Z_OK;
      gzerror(file_.get(), &code);
      damaged_ = damaged_ || code != Z_OK;  // The next read may clear it.
      if (found < wanted) break;
    }
    return bytes;
  }

  [[nodiscard]] bool isDamaged() const { return damaged_; }

 private:
  std::unique_ptr<gzFile_s, decltype(&gzclose)> file_;
  bool damaged_ = false;
};

bool isIdxMagic(const std::string& magic) {
  return magic.size() == 4 && magic[0] == 0 && magic[1] == 0 && magic[2] >= idxBytes && magic[2] <= idxDoubles &&
         magic[3] >= 1 && magic[3] <= 4;
}

/// A name without what differs between copies of one file: letter case, punctuation and ".gz".
std::string plainIdxName(const std::string& name) {
  std::string plain = lowerCase(name);
  if (plain.ends_with(".gz")) plain.resize(plain.size() - 3);
  std::erase_if(plain, [](char letter) { return letter == '.' || letter == '-' || letter == '_'; });
  return plain;
}

}  // namespace

bool isIdx(const Path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored) && isIdxMagic(IdxStream(path).read(4));
}

StoredTensor readIdx(const Path& path, int64_t mostBytes) {
  const auto refuse = [&](const std::string& message) { throw InputError(path.string(), message); };
  IdxStream stream(path);
  const std::string magic = stream.read(4);
  if (!isIdxMagic(magic)) refuse("is not an IDX file");
  if (magic[2] != idxBytes) refuse("is an IDX file of other numbers than bytes, which Kiln does not read");
  StoredTensor array{"U8", {}, {}};
  double count = 1;
  for (int axis = 0; axis < magic[3]; ++axis) {
    const std::string bytes = stream.read(4);
    if (bytes.size() < 4) refuse("is cut short in its header");
    int64_t size = 0;
    for (const char byte : bytes) size = size << 8 | static_cast<uint8_t>(byte);
    array.shape.push_back(size);
    count *= static_cast<double>(size);
  }
  if (count == 0) refuse(fmt::format("is empty: it has the shape {}", toString(array.shape)));
  if (count > static_cast<double>(mostBytes))
    refuse(fmt::format("has the shape {}, which is past the limit of {} values", toString(array.shape), mostBytes));
  array.bytes = stream.read(static_cast<int64_t>(count));
  const bool goesOn = !stream.read(1).empty();
  if (static_cast<double>(array.bytes.size()) < count)
    refuse(fmt::format("is cut short or damaged: it holds {} of its {:.0f} values", array.bytes.size(), count));
  if (stream.isDamaged()) refuse("is damaged: it does not match its checksum");
  if (goesOn) refuse(fmt::format("holds more than its header's shape, {}", toString(array.shape)));
  return array;
}

Path idxLabelsBeside(const Path& pictures) {
  const std::string own = plainIdxName(pictures.filename().string());
  std::string wanted = own;
  for (const auto& [from, to] : {std::pair<std::string, std::string>{"images", "labels"}, {"idx3", "idx1"}}) {
    if (const size_t at = wanted.rfind(from); at != std::string::npos) wanted.replace(at, from.size(), to);
  }
  if (wanted == own) return {};
  const Path folder = absolute(pictures).parent_path();
  std::vector<std::string> names = namesIn(folder);
  std::ranges::sort(names);
  for (const std::string& name : names) {
    if (plainIdxName(name) == wanted && isIdx(folder / name)) return folder / name;
  }
  return {};
}

}  // namespace kiln
