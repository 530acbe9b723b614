#pragma once

#include "engine/models/supervised/answers.h"
#include "ui/plots/figure.h"

namespace kiln::ui {

using AnswersPtr = std::shared_ptr<const supervised::Answers>;

/// A series' channels, or a row's values.
FigurePtr caseFigure(const supervised::Answers& answers, int index);

/// Truth and prediction case by case, or over time for the windows of one log.
FigurePtr answersFigure(const AnswersPtr& answers);

}  // namespace kiln::ui
