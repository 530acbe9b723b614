#pragma once

#include "engine/models/supervised/answers.h"
#include "ui/figures/grid_figure.h"

namespace kiln::ui {

/// [channels, height, width] from 0 to 1.
Array cellsOfPicture(const data::Cases& cases, int index);

/// Some pictures with what a model takes them for. A wrong one is marked, and has its truth first.
std::shared_ptr<const GridFigure> answerSheet(const supervised::Answers& answers, std::span<const int> indices,
                                              int selected, const QString& title);

/// A few training pictures, with the classes taking turns.
FigurePtr trainingSheet(const data::Dataset& dataset);

}  // namespace kiln::ui
