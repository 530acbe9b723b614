#include "engine/data/pictures/files.h"

#include <fmt/format.h>

#include <cmath>
#include <map>

#include "engine/base/error.h"
#include "engine/base/numbers.h"
#include "engine/data/pictures/fitter.h"
#include "engine/io/folder_files.h"
#include "engine/io/idx.h"
#include "engine/io/npy.h"
#include "engine/io/picture.h"

namespace kiln::data {
namespace {

/// Values from 0 to 1 are shares of white, and others count up to 255.
std::string bytesOfArray(StoredTensor stored, const Path& path, Notes& notes) {
  const auto isAboveOne = [](char byte) { return static_cast<uint8_t>(byte) > 1; };
  if (stored.dtype == "U8" && std::ranges::any_of(stored.bytes, isAboveOne)) return std::move(stored.bytes);
  const Array values = stored.to(DType::F32);
  const auto stray = std::ranges::find_if(values.floats(), [](float value) { return !(value >= 0 && value <= 255); });
  if (stray != values.floats().end())
    throw InputError(path.string(), fmt::format("holds {}, but pixels run from 0 to 1, or from 0 to 255", *stray));
  const bool areShares = std::ranges::max(values.floats()) <= 1;
  if (areShares) notes.emplace_back("no pixel is above 1, so 1 is taken as white");
  std::string bytes(values.size(), '\0');
  std::ranges::transform(values.floats(), bytes.begin(),
                         [&](float value) { return static_cast<char>(std::lround(areShares ? 255 * value : value)); });
  return bytes;
}

Cases picturesOfArray(const Path& path, const Reading& reading, Notes& notes) {
  const bool isNpy = hasSuffix(path, {".npy"});
  StoredTensor stored = isNpy ? readNpy(path) : readIdx(path, mostValues);
  const Shape shape = stored.shape;
  if (!isNpy && shape.size() == 1)
    throw InputError(path.string(), "holds labels; give the file of pictures, and its labels are found beside it");
  if (shape.size() < 3 || shape.size() > 4 || stored.bytes.empty() || (shape.size() == 4 && shape[3] > 4)) {
    throw InputError(path.string(), fmt::format("has the shape {}, but pictures are [cases, height, width], or that "
                                                "with a last axis of up to 4 channels",
                                                toString(shape)));
  }
  const PictureSize size{static_cast<int>(shape[1]), static_cast<int>(shape[2])};
  PictureFitter fitter(reading.pictures, size, shape[0], path.string());
  const std::string bytes = isNpy ? bytesOfArray(std::move(stored), path, notes) : std::move(stored.bytes);
  const std::span all(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  const size_t each = all.size() / shape[0];
  for (size_t first = 0; first < all.size(); first += each) fitter.add(all.subspan(first, each), size);
  return std::move(fitter).finish(notes);
}

/// Decodes pictures, and gathers the faults of the broken ones so that one message names several.
class PictureDecoder {
 public:
  std::optional<Array> decode(const Path& file) {
    constexpr size_t mostNamed = 10;
    try {
      return readPicture(file);
    } catch (const InputError& error) {
      if (std::ranges::count(problems_, error.problems().front()) == 0) problems_.push_back(error.problems().front());
    }
    if (problems_.size() >= mostNamed) requireNoneBroken();
    return std::nullopt;
  }

  void requireNoneBroken() const {
    if (!problems_.empty()) throw InputError(problems_);
  }

 private:
  Problems problems_;
};

/// Among a sample of them.
PictureSize commonestSize(const std::vector<Path>& files, PictureDecoder& decoder) {
  constexpr int64_t sample = 32;
  std::map<PictureSize, int> counts;
  for (size_t at = 0; at < files.size(); at += ceilDiv(std::ssize(files), sample)) {
    if (const std::optional<Array> rgba = decoder.decode(files[at]))
      ++counts[{static_cast<int>(rgba->shape()[0]), static_cast<int>(rgba->shape()[1])}];
  }
  if (counts.empty()) decoder.requireNoneBroken();
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

Cases picturesOfFiles(const Path& path, const Reading& reading, Notes& notes) {
  const std::vector<Path> files = filesBelow(path, pictureSuffixes());
  PictureDecoder decoder;
  PictureFitter fitter(reading.pictures, commonestSize(files, decoder), std::ssize(files), path.string());
  for (const Path& file : files) {
    if (const std::optional<Array> rgba = decoder.decode(file)) fitter.add(*rgba);
  }
  decoder.requireNoneBroken();
  Cases cases = std::move(fitter).finish(notes);
  for (int index = 0; index < cases.count(); ++index) {
    const Path below = files[index] == path ? path.filename() : files[index].lexically_relative(path);
    cases.labels[index] = below.has_parent_path() ? below.begin()->string() : "";
    cases.places.push_back({.part = index, .step = index});
    cases.parts.push_back({below.string()});
  }
  return cases;
}

}  // namespace

bool holdsPictures(const Path& path, const Reading& reading) {
  if (hasSuffix(path, {".npy"})) return reading.order == ArrayOrder::Pictures;
  return isFolderOfPictures(path) || hasSuffix(path, pictureSuffixes()) || isIdx(path);
}

Cases readPictures(const Path& path, const Reading& reading, Notes& notes) {
  const bool isArray = hasSuffix(path, {".npy"}) || isIdx(path);
  return isArray ? picturesOfArray(path, reading, notes) : picturesOfFiles(path, reading, notes);
}

Settings withLabelFiles(Settings settings) {
  if (settings.trainLabels.empty() && isIdx(settings.train)) settings.trainLabels = idxLabelsBeside(settings.train);
  if (settings.testLabels.empty() && isIdx(settings.test)) settings.testLabels = idxLabelsBeside(settings.test);
  return settings;
}

}  // namespace kiln::data
