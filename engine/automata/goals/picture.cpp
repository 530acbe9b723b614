#include "engine/automata/goals/picture.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/automata/goal.h"
#include "engine/automata/goals/artwork.h"
#include "engine/io/painting.h"
#include "engine/io/pattern.h"
#include "engine/io/picture.h"

namespace kiln::automata {
namespace {

struct PictureSettings {
  std::string target;  ///< A picture file. It takes the place of `pixels`.
  std::string pixels;
  bool colour = false;
  int palette = 0;
  double threshold = 0.5;
  bool invert = false;
  bool operator==(const PictureSettings&) const = default;
};

Fields describePicture(OwnSettings& own) {
  auto& picture = own.as<PictureSettings>();
  return {
      Field::text({"task.target", "Picture", "A PNG, JPEG or BMP file, scaled to fit the grid. White is 1."},
                  picture.target, Field::Kind::File)
          .essential(),
      Field::text({"task.pixels", "Pixels",
                   "A painted target, used when there is no file: a line for each row, with . for black, # for white, "
                   "and R G B C M Y for colours."},
                  picture.pixels, Field::Kind::Pixels),
      Field::flag(
          {"task.colour", "Colour", "Score channels 0 to 2 as red, green and blue, instead of channel 0 alone."},
          picture.colour),
      Field::integer({"task.palette", "Palette",
                      "Draw a colour picture in up to this many of its own colours: 2, 4, 8 or 16. A grey one is drawn "
                      "in black and white, unless colour is on. With 0, the threshold makes each channel 0 or 1."},
                     picture.palette, 0, 16)
          .in("colours"),
      Field::real({"task.threshold", "Threshold", "Brightness above this becomes 1."}, picture.threshold, 0, 1),
      Field::flag({"task.invert", "Invert", "Swap the target's zeros and ones."}, picture.invert),
  };
}

bool isGrey(const Array& picture) {
  constexpr float tint = 0.1F;  // Scans and photographs of a drawing have less.
  const std::span<const float> values = picture.floats();
  for (size_t cells = values.size() / 3, cell = 0; cell < cells; ++cell) {
    const auto [least, most] = std::minmax({values[cell], values[cells + cell], values[2 * cells + cell]});
    if (most - least > tint) return false;
  }
  return true;
}

class Picture final : public Goal {
 public:
  explicit Picture(const Settings& settings) : Goal(settings) {
    try {
      if (settings.fullColour) {
        readInFullColour();
        return;
      }
      target_ = read(own().colour || own().palette > 0);
    } catch (const InputError& error) {
      throw InputError({Problem{key(), error.what()}});
    }
    if (own().palette > 0 && (own().colour || !isGrey(target_))) {
      if (own().invert) invert();
      palette_ = Palette::of(target_, own().palette);
      target_ = palette_.encoded(target_);
      return;
    }
    if (!own().target.empty() || own().palette > 0) target_ = thresholded(target_, own().colour, own().threshold);
    if (own().invert) invert();
  }

  [[nodiscard]] int channels() const override { return static_cast<int>(target_.shape()[0]); }
  [[nodiscard]] Palette palette() const override { return palette_; }

  [[nodiscard]] std::vector<std::string> notes() const override { return notes_; }

  [[nodiscard]] Problems check() const override {
    if (settings().fullColour) return checkFullColour();
    if (own().palette == 1 || (own().palette & (own().palette - 1)) != 0)
      return {{"task.palette", "must be 0, 2, 4, 8 or 16"}};
    const auto ones = std::ranges::count(target_.floats(), 1.F);
    if (ones > 0 && ones < target_.size()) return {};
    if (!palette_.empty()) return {{key(), "the target is all of one colour; paint it, or choose another picture"}};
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
  [[nodiscard]] Array read(bool inColour) {
    if (own().target.empty()) return centredOn(parsePainting(own().pixels, inColour), task().height, task().width);
    const Array picture = readPicture(own().target);
    // A lower threshold may be there to find the ink.
    const bool byColour = inColour || own().threshold < 0.5;
    if (isDarkInkOnNothing(picture, byColour))
      notes_.emplace_back("the picture is dark ink on a clear ground, so its shape is the target");
    return (own().palette > 0 ? fitOnOwnGround : fitPicture)(picture, task().height, task().width, byColour);
  }

  void readInFullColour() {
    Artwork artwork = own().target.empty() ? paintedArtwork(read(true))
                                           : artworkOf(readPicture(own().target), task().height, task().width);
    target_ = std::move(artwork.cells);
    palette_.ground = artwork.ground;
    notes_ = std::move(artwork.notes);
  }

  [[nodiscard]] Problems checkFullColour() const {
    if (std::ranges::max(target_.floats().last(target_.size() / 4)) > 0.1F) return {};
    return {{key(), "the target is empty, or all of one colour; paint it, or choose another picture"}};
  }

  void invert() {
    for (float& value : target_.floats()) value = 1 - value;
  }

  Array target_;
  Palette palette_;
  std::vector<std::string> notes_;
};

}  // namespace

GoalKind pictureKind() {
  return {.name = "picture",
          .purpose = "to draw a picture",
          .defaults = OwnSettings::of(PictureSettings()),
          .describe = describePicture,
          .make = make<Picture>,
          .drawsPattern = true,
          .hasFullColour = true,
          .keysForBits = {"task.colour", "task.palette", "task.threshold", "task.invert"}};
}

}  // namespace kiln::automata
