#include "engine/models/supervised/pictures/sample.h"

#include "engine/base/error.h"
#include "engine/models/supervised/tiles.h"

namespace kiln::supervised {

std::vector<TensorType> SamplePictures::infer(const std::vector<TensorType>& inputs) const {
  const int64_t tiles = inputs.at(1).size() / tileCases;
  if (inputs[0].dtype != DType::I32 || inputs[1] != TensorType{DType::I32, {tiles, tileCases}})
    throw Error("needs a table of integers, and tiles of the pictures' numbers");
  if (inputs.size() > 2 && inputs[2] != TensorType{DType::F32, {tiles, 2, meshSide, meshSide, tileCases}})
    throw Error("needs a mesh for each picture");
  return {{DType::F32, {tiles, int64_t{size_.pixels()} * channels_, tileCases}}};
}

}  // namespace kiln::supervised
