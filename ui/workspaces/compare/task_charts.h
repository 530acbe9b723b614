#pragma once

#include <QWidget>

#include "engine/runs/run_records.h"
#include "ui/document/background.h"
#include "ui/plots/figure.h"

class QBoxLayout;

namespace kiln::ui {

class FigureView;

/// A row of charts for each task, so that unrelated losses never share an axis.
class TaskCharts final : public QWidget {
  Q_OBJECT

 public:
  TaskCharts();

  void plot(std::shared_ptr<const Comparison> comparison, std::vector<size_t> runs, std::string column, bool asBands);

 private:
  using Figures = std::vector<std::array<FigurePtr, 2>>;

  void addRow();
  void present(const Figures& figures);

  QBoxLayout* rows_;
  std::vector<std::array<FigureView*, 2>> views_;
  Background<Figures> plotter_;
};

}  // namespace kiln::ui
