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
  const Shape pixels = readPicture(file).shape();
  const auto [width, height] =
      experiment.family->about().pictureOffer.value().gridFor(static_cast<int>(pixels[1]), static_cast<int>(pixels[0]));
  experiment.automaton.task.width = width;
  experiment.automaton.task.height = height;
}

Experiment recipeOf(const ModelFamily& family) {
  return loadExperiment(presetFile(family.about().pictureOffer.value().preset), {}, false);
}

}  // namespace

std::vector<const ModelFamily*> pictureFamilies() {
  std::vector<const ModelFamily*> families = modelFamilies();
  std::erase_if(families, [](const ModelFamily* family) { return !family->about().pictureOffer; });
  return families;
}

bool learnsPicture(const Experiment& experiment) {
  return !experiment.learnsFromData() && experiment.automaton.task.kind == automata::goalKindWith(fileKey);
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
