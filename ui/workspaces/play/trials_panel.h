#pragma once

#include <QWidget>

#include "ui/document/play_controller.h"
#include "ui/plots/figure.h"

class QLabel;

namespace kiln::ui {

class FigureView;

/// The curve and the film of the latest trial or recording. It is hidden until there is one.
class TrialsPanel final : public QWidget {
  Q_OBJECT

 public:
  explicit TrialsPanel(const PlayController& play);

  /// The buttons that start them, for the workspace to place.
  [[nodiscard]] QLayout* makeButtons();

 private:
  struct Outcome {
    FigurePtr curve;
    FigurePtr film;
    QString error;
  };

  void start(const std::function<Outcome()>& job);
  void present(const Outcome& outcome);

  const PlayController& play_;
  FigureView* curve_;
  FigureView* film_;
  QLabel* note_;
  Background<Outcome> jobs_;
};

}  // namespace kiln::ui
