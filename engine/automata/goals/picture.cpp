#include "engine/automata/goals/picture.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/automata/goal.h"
#include "engine/io/painting.h"
#include "engine/io/pattern.h"
#include "engine/io/picture.h"

namespace kiln::automata {
namespace {

struct PictureSettings {
  std::string target;  ///< A picture file. It takes the place of `pixels`.
  std::string pixels;
  bool colour = false;
  double threshold = 0.5;
  bool invert = false;
  bool operator==(const PictureSettings&) const = default;
};

Fields describePicture(OwnSettings& own) {
  auto& picture = own.as<PictureSettings>();
  return {
      Field::text({"task.target", "Picture", "A PNG, JPEG or BMP file, scaled to fit the grid. White is 1."},
                  picture.target, Field::Kind::File),
      Field::text({"task.pixels", "Pixels",
                   "A painted target, used when there is no file: a line for each row, with . for black, # for white, "
                   "and R G B C M Y for colours."},
                  picture.pixels, Field::Kind::Pixels),
      Field::flag(
          {"task.colour", "Colour", "Score channels 0 to 2 as red, green and blue, instead of channel 0 alone."},
          picture.colour),
      Field::real({"task.threshold", "Threshold", "Brightness above this becomes 1."}, picture.threshold, 0, 1),
      Field::flag({"task.invert", "Invert", "Swap the target's zeros and ones."}, picture.invert),
  };
}

class Picture final : public Goal {
 public:
  explicit Picture(const Settings& settings) : Goal(settings) {
    try {
      target_ = read();
    } catch (const InputError& error) {
      throw InputError({Problem{key(), error.what()}});
    }
    if (!own().invert) return;
    for (float& bit : target_.floats()) bit = 1 - bit;
  }

  [[nodiscard]] int channels() const override { return own().colour ? 3 : 1; }

  [[nodiscard]] Problems check() const override {
    const auto ones = std::ranges::count(target_.floats(), 1.F);
    if (ones > 0 && ones < target_.size()) return {};
    return {{key(), fmt::format("the target is all {}; paint it, choose a picture or move the threshold",
                                ones == 0 ? "black" : "white")}};
  }

  /// On another grid, it stays in the middle.
  [[nodiscard]] std::optional<Array> patternOn(int height, int width) const override {
    return centredOn(target_, height, width);
  }

 private:
  [[nodiscard]] const PictureSettings& own() const { return task().own.as<PictureSettings>(); }
  [[nodiscard]] std::string key() const {
    return own().target.empty() && !own().pixels.empty() ? "task.pixels" : "task.target";
  }

  /// Painted pixels are never resampled: they are centred on the grid, and cropped if it is smaller.
  [[nodiscard]] Array read() const {
    if (own().target.empty()) return centredOn(parsePainting(own().pixels, own().colour), task().height, task().width);
    return thresholded(fitPicture(readPicture(own().target), task().height, task().width), own().colour,
                       own().threshold);
  }

  Array target_;
};

}  // namespace

GoalKind pictureKind() {
  return {.name = "picture",
          .purpose = "to draw a picture",
          .defaults = OwnSettings::of(PictureSettings()),
          .describe = describePicture,
          .make = make<Picture>,
          .drawsPattern = true};
}

}  // namespace kiln::automata
