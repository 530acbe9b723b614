#include "ui/figures/picture_sheets.h"

#include <QObject>

namespace kiln::ui {

Array cellsOfPicture(const data::Cases& cases, int index) {
  Array cells({DType::F32, {cases.channels, cases.picture.height, cases.picture.width}});
  const std::span<const uint8_t> pixels = cases.pixelsOf(index);
  for (int64_t at = 0; at < cells.size(); ++at)
    cells.floats()[at % cases.channels * cases.picture.pixels() + at / cases.channels] =
        static_cast<float>(pixels[at]) / 255;
  return cells;
}

std::shared_ptr<const GridFigure> answerSheet(const supervised::Answers& answers, std::span<const int> indices,
                                              int selected, const QString& title) {
  std::vector<GridFigure::Panel> panels;
  for (const int index : indices) {
    const double truth = answers.truth[index];
    const bool isWrong = answers.areClasses() && !std::isnan(truth) && truth != answers.predicted[index];
    const std::string name = (isWrong ? answers.textOf(truth) + "→" : "") + answers.textOf(answers.predicted[index]);
    panels.push_back({.name = QString::fromStdString(name),
                      .cells = cellsOfPicture(*answers.cases, index),
                      .isWrong = isWrong,
                      .isSelected = index == selected});
  }
  return std::make_shared<GridFigure>(title, std::move(panels));
}

FigurePtr trainingSheet(const data::Dataset& dataset) {
  constexpr int shown = 20;
  const data::Cases cases = dataset.train.raw.sample(shown);
  std::vector<GridFigure::Panel> panels;
  panels.reserve(cases.count());
  for (int index = 0; index < cases.count(); ++index)
    panels.push_back({QString::fromStdString(cases.labels[index]), cellsOfPicture(cases, index)});
  return std::make_shared<GridFigure>(QObject::tr("Some training pictures"), std::move(panels));
}

}  // namespace kiln::ui
