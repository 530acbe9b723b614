#pragma once

#include <QWidget>

#include "engine/compile/device.h"
#include "engine/io/safetensors.h"
#include "ui/document/background.h"
#include "ui/plots/figure.h"

class QCheckBox;
class QLabel;

namespace kiln::ui {

class DrawingPad;
class FigureView;

/// A pad to draw on, and what a model of pictures makes of the drawing as it grows.
class PadPanel final : public QWidget {
  Q_OBJECT

 public:
  explicit PadPanel(std::function<Device()> openCpu);

  /// It is hidden unless the model is one of pictures.
  void setModel(const std::shared_ptr<const TensorFile>& model);

 private:
  class Judge;
  struct Reading {
    QString answer{};
    FigurePtr shares{};
  };

  void classify();
  void take(const Reading& reading);

  std::function<Device()> openCpu_;
  DrawingPad* pad_;
  QLabel* answer_;
  QCheckBox* fits_;
  FigureView* shares_;
  std::shared_ptr<const TensorFile> model_;
  std::shared_ptr<Judge> judge_;
  bool isStale_ = false;
  Background<Reading> reader_;
};

}  // namespace kiln::ui
