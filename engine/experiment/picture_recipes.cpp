#include "engine/experiment/picture_recipes.h"

#include "engine/experiment/presets.h"
#include "engine/io/picture.h"

namespace kiln {
namespace {

constexpr const char* fileKey = "task.target";
constexpr const char* paintingKey = "task.pixels";

std::string textOf(Experiment experiment, const char* key) {
  return toString(findField(describe(experiment), key)->get());
}

void putText(Experiment& experiment, const char* key, const std::string& text) {
  findField(describe(experiment), key)->put(text);
}

void fitGrid(Experiment& experiment, const Path& file) {
  const std::optional<ModelFamily::PictureOffer>& offer = experiment.family->about().pictureOffer;
  if (!offer) return;
  const Shape pixels = readPicture(file).shape();
  const auto [width, height] = offer->gridFor(static_cast<int>(pixels[1]), static_cast<int>(pixels[0]));
  experiment.automaton.task.width = width;
  experiment.automaton.task.height = height;
}

Experiment recipeOf(const ModelFamily& family) {
  const std::optional<ModelFamily::PictureOffer>& offer = family.about().pictureOffer;
  if (!offer) throw Error("this model has no recipe for a picture");
  return loadExperiment(presetFile(offer->preset), {}, false);
}

}  // namespace

std::vector<const ModelFamily*> pictureFamilies() {
  std::vector<const ModelFamily*> families = modelFamilies();
  std::erase_if(families, [](const ModelFamily* family) { return !family->about().pictureOffer; });
  return families;
}

Experiment usualExperiment(const ModelFamily& family) {
  try {
    return family.about().pictureOffer ? recipeOf(family) : Experiment(family);
  } catch (const InputError&) {
    return Experiment(family);
  }
}

bool learnsPicture(const Experiment& experiment) {
  return !experiment.learnsFromData() && experiment.automaton.task.kind == automata::goalKindWith(fileKey);
}

Array originalPicture(const Experiment& experiment) {
  const Path file = learnsPicture(experiment) ? textOf(experiment, fileKey) : "";
  if (file.empty()) return Array();
  const Array pixels = readPicture(file);
  const int64_t longest = std::max(pixels.shape()[0], pixels.shape()[1]);
  const auto side = [&](int axis) {
    return std::max<int64_t>(1, pixels.shape()[axis] * std::min<int64_t>(longest, 256) / longest);
  };
  const automata::Palette grey{.entries = {}, .ground = {{200, 200, 200}}};
  return grey.decoded(fitWithAlpha(pixels, static_cast<int>(side(0)), static_cast<int>(side(1))));
}

Experiment withRecipe(const Experiment& experiment, const ModelFamily& family) {
  const Experiment recipe = recipeOf(family);
  Experiment result = recipe;
  result.name = experiment.name;
  result.description.clear();
  result.train.seed = experiment.train.seed;
  result.automaton.task.behaviour = experiment.automaton.task.behaviour;
  result.automaton.task.width = experiment.automaton.task.width;
  result.automaton.task.height = experiment.automaton.task.height;
  for (const char* key : {fileKey, paintingKey}) putText(result, key, textOf(experiment, key));
  if (const Path file = textOf(experiment, fileKey); !file.empty())
    fitGrid(result, file);
  else
    findField(describe(result), "task.colour")->put(true);
  trackAutomaticKeys(recipe, result);
  return result;
}

Experiment withPicture(const Experiment& experiment, const Path& file) {
  const bool suits = learnsPicture(experiment) && experiment.family->about().pictureOffer;
  Experiment result = suits ? experiment : recipeOf(*pictureFamilies().front());
  result.name = file.stem().string();
  result.description.clear();
  putText(result, fileKey, std::filesystem::absolute(file).string());
  putText(result, paintingKey, "");
  fitGrid(result, file);
  return result;
}

}  // namespace kiln
