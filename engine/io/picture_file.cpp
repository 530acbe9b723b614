#include <fmt/format.h>
#include <magick/api.h>

#include <cmath>
#include <memory>
#include <mutex>

#include "engine/base/error.h"
#include "engine/base/text.h"
#include "engine/io/picture.h"

namespace kiln {
namespace {

using Images = std::unique_ptr<Image, decltype(&DestroyImageList)>;

/// Empty if the file is no PNG, or has no such chunk.
std::string_view pngChunk(std::string_view file, std::string_view name) {
  for (size_t at = 8; file.starts_with("\x89PNG") && at + 8 <= file.size();) {
    size_t length = 0;
    for (const char byte : file.substr(at, 4)) length = length << 8 | static_cast<uint8_t>(byte);
    if (file.substr(at + 4, 4) == name) return file.substr(at + 8, length);
    at += length + 12;
  }
  return {};
}

/// GraphicsMagick 1.3.40 overlooks a PNG's EXIF, and the clear colour of one with 8 bits each of red, green and blue.
void completePng(Image* image, std::string_view file) {
  if (const std::string_view exif = pngChunk(file, "eXIf"); !exif.empty()) {
    const std::string profile = std::string("Exif\0\0", 6).append(exif);
    SetImageProfile(image, "EXIF", reinterpret_cast<const unsigned char*>(profile.data()), profile.size());
  }
  const std::string_view header = pngChunk(file, "IHDR");
  const std::string_view clear = pngChunk(file, "tRNS");
  if (header.size() < 10 || header.substr(8, 2) != "\x08\x02" || clear.size() != 6) return;
  PixelPacket colour{};
  colour.red = ScaleCharToQuantum(static_cast<uint8_t>(clear[1]));
  colour.green = ScaleCharToQuantum(static_cast<uint8_t>(clear[3]));
  colour.blue = ScaleCharToQuantum(static_cast<uint8_t>(clear[5]));
  TransparentImage(image, colour, TransparentOpacity);
}

/// Decodes one file with GraphicsMagick, and turns its failures into InputError.
class Decoder {
 public:
  explicit Decoder(const Path& path) : source_(path.string()), content_(readFile(path, 512 << 20)) {
    static std::once_flag started;
    std::call_once(started, [] {
      InitializeMagickEx(nullptr, MAGICK_OPT_NO_SIGNAL_HANDER, nullptr);
      SetMagickResourceLimit(ThreadsResource, 1);
    });
    info_.reset(CloneImageInfo(nullptr));
    GetExceptionInfo(&exception_);
  }
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { DestroyExceptionInfo(&exception_); }

  /// Upright, with each frame whole.
  Images decode(bool everyFrame) {
    info_->subrange = everyFrame ? 0 : 1;
    requireRoom(owned(PingBlob(info_.get(), content_.data(), content_.size(), &exception_)));
    Images images = owned(BlobToImage(info_.get(), content_.data(), content_.size(), &exception_));
    if (images->next) return owned(CoalesceImages(images.get(), &exception_));
    completePng(images.get(), content_);
    if (IsCMYKColorspace(images->colorspace)) TransformColorspace(images.get(), RGBColorspace);
    const ImageAttribute* turn = GetImageAttribute(images.get(), "EXIF:Orientation");
    const int64_t stated = turn ? parseInteger(turn->value).value_or(0) : 0;
    const OrientationType orientation =
        stated >= 1 && stated <= 8 ? static_cast<OrientationType>(stated) : images->orientation;
    return owned(AutoOrientImage(images.get(), orientation, &exception_));
  }

  /// As red, green, blue and alpha of this type.
  void copyPixels(const Image& image, StorageType type, void* pixels) {
    if (DispatchImage(&image, 0, 0, image.columns, image.rows, "RGBA", type, pixels, &exception_) == MagickFail) fail();
  }

 private:
  [[noreturn]] void fail() const {
    if (content_.empty() || exception_.severity == MissingDelegateError || exception_.severity == BlobError ||
        !exception_.reason)
      throw InputError(source_, "is not a PNG, JPEG, BMP, GIF, TIFF or WebP picture");
    throw InputError(source_, fmt::format("is cut short or damaged: {}", exception_.reason));
  }

  Images owned(Image* result) const {
    Images images(result, DestroyImageList);
    if (!images || exception_.severity >= ErrorException || exception_.severity == CorruptImageWarning) fail();
    return images;
  }

  void requireRoom(const Images& images) const {
    const size_t frames = GetImageListLength(images.get());
    if (static_cast<double>(frames) * static_cast<double>(images->columns) * static_cast<double>(images->rows) <=
        mostPixels)
      return;
    throw InputError(source_, fmt::format("{} {}×{}; the limit is 64 million pixels",
                                          frames > 1 ? fmt::format("has {} frames of", frames) : "is", images->columns,
                                          images->rows));
  }

  std::string source_;
  std::string content_;
  std::unique_ptr<ImageInfo, decltype(&DestroyImageInfo)> info_{nullptr, DestroyImageInfo};
  ExceptionInfo exception_{};
};

}  // namespace

Array readPicture(const Path& path) {
  if (lowerCase(path.extension().string()) == ".npy") return readArrayPicture(path);
  Decoder decoder(path);
  const Images image = decoder.decode(false);
  Array picture({DType::F32, {static_cast<int64_t>(image->rows), static_cast<int64_t>(image->columns), 4}});
  decoder.copyPixels(*image, FloatPixel, picture.floats().data());
  return picture;
}

PixelFrames readFrames(const Path& path) {
  Decoder decoder(path);
  const Images images = decoder.decode(true);
  PixelFrames frames{static_cast<int>(images->rows), static_cast<int>(images->columns)};
  const size_t each = images->rows * images->columns;
  for (const Image* image = images.get(); image; image = image->next) {
    if (image->rows != images->rows || image->columns != images->columns)
      throw InputError(path.string(), "has frames of different sizes");
    frames.pixels.resize(frames.pixels.size() + each);
    decoder.copyPixels(*image, CharPixel, std::span(frames.pixels).last(each).data());
  }
  return frames;
}

}  // namespace kiln
