#include "engine/models/network/benchmarks.h"

#include "engine/base/random.h"
#include "engine/data/dataset.h"
#include "engine/models/supervised/family.h"

namespace kiln::network {
namespace {

Material randomPictures(const Setup& setup, int size) {
  constexpr int classes = 10;
  constexpr int batches = 8;
  const int side = size > 0 ? std::min(size, data::longestPictureSide) : 28;
  data::Cases cases{.picture = {side, side}};
  std::vector<uint8_t> pixels(static_cast<size_t>(batches) * setup.train.batch * cases.picture.pixels());
  Random random(1);
  for (uint8_t& pixel : pixels) pixel = random.uniform() < 0.15F ? 255 : 0;
  cases.setPixels(std::move(pixels));
  for (int index = 0; index < cases.count(); ++index) cases.labels[index] = std::to_string(index % classes);
  data::Settings allForTraining = setup.data;
  allForTraining.validationShare = 0;
  allForTraining.testShare = 0;
  const data::Form form = supervised::Architecture(setup).form();
  return {.data = std::make_shared<data::Dataset>(data::makeDataset({"random", cases}, allForTraining, form))};
}

}  // namespace

// The baselines have neither augmentation nor hardening. Naming an example gets past the presets' wish for data.
std::vector<Benchmark> pictureBenchmarks() {
  const auto shape = [](const char* name, const char* preset, std::vector<std::string> overrides) -> Benchmark {
    overrides.insert(overrides.end(), {"data.example=spirals", "data.rotation=0", "data.shear=0", "data.zoom=0",
                                       "data.shift=0", "data.distortion=0", "model.hardening=0"});
    return {name, preset, overrides, randomPictures};
  };
  return {shape("mnist_fixed", "mnist",
                {"model.layers=logic 8000, logic 8000, logic 8000, logic 8000, logic 8000, logic 8000, groupsum 10",
                 "train.batch=100", "train.rate=0.01"}),
          shape("mnist_wired", "mnist", {"train.batch=256", "model.candidates=16"}),
          shape("mnist_trees", "mnist_trees", {"train.batch=512"})};
}

}  // namespace kiln::network
