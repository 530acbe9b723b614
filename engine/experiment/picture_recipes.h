#pragma once

#include "engine/experiment/experiment.h"

/// From the user's picture to an experiment that grows it.
namespace kiln {

/// Those that have a `pictureOffer`, the quickest first.
std::vector<const ModelFamily*> pictureFamilies();

/// The preset of its `pictureOffer`, if there is one that can be read, and otherwise its defaults.
Experiment usualExperiment(const ModelFamily& family);

/// Whether its target is a picture, from a file or painted.
bool learnsPicture(const Experiment& experiment);

/// The picture file of its target as [3, height, width] colours on grey, at most 256 a side; empty if it has none.
Array originalPicture(const Experiment& experiment);

/// The family's recipe for the picture, name and behaviour of an experiment that learns one. A picture file gets the
/// grid that suits its size. Throws InputError if the preset is missing.
Experiment withRecipe(const Experiment& experiment, const ModelFamily& family);

/// The experiment with another picture, under that picture's name. It keeps its model if that has a `pictureOffer`, and
/// otherwise takes the first such recipe. Throws InputError if the picture cannot be read.
Experiment withPicture(const Experiment& experiment, const Path& file);

}  // namespace kiln
