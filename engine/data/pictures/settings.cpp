#include "engine/data/pictures/settings.h"

namespace kiln::data {

Fields describe(PictureReading& reading, bool applies) {
  return {
      Field::integer({"data.width", "Picture width",
                      "Pictures are fitted to this. At 0 it follows the height, or else the commonest size."},
                     reading.width, 0, longestPictureSide)
          .in("pixels")
          .when(applies),
      Field::integer({"data.height", "Picture height", "The same for their height."}, reading.height, 0,
                     longestPictureSide)
          .in("pixels")
          .when(applies),
      Field::choice({"data.colour", "Colour", "Auto keeps colour if any picture has some."}, reading.colour,
                    {"auto", "grey", "rgb"})
          .worded({"Go by the pictures", "Grey", "Red, green, blue"})
          .when(applies),
      Field::flag({"data.invert", "Invert to match",
                   "If the training pictures have a plain ground, others with the opposite ground are inverted."},
                  reading.mayInvert)
          .when(applies),
  };
}

Fields describe(Augmentation& augmentation, bool applies) {
  return {
      Field::real({"data.rotation", "Rotate by", "Each time a picture is trained on, it is turned by up to this."},
                  augmentation.rotation, 0, 180)
          .in("degrees")
          .when(applies),
      Field::real({"data.shear", "Shear by", "It is slanted by up to this."}, augmentation.shear, 0, 45)
          .in("degrees")
          .when(applies),
      Field::real({"data.zoom", "Zoom by", "It grows or shrinks by up to this share."}, augmentation.zoom, 0, 0.5)
          .when(applies),
      Field::real({"data.shift", "Shift by", "It moves by up to this, each way."}, augmentation.shift, 0, 64)
          .in("pixels")
          .when(applies),
      Field::real({"data.distortion", "Distort by",
                   "The points of a 4×4 mesh over it move at random, with this standard deviation."},
                  augmentation.distortion, 0, 16)
          .in("pixels")
          .when(applies),
      Field::flag({"data.mirror", "Mirror", "Half of the time, its left and right change places."},
                  augmentation.mirrors)
          .when(applies),
  };
}

}  // namespace kiln::data
