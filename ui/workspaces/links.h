#pragma once

#include <QAction>

#include <functional>

#include "engine/train/verdict.h"

namespace kiln::ui {

/// What one workspace can lead on to. The window provides them all.
struct Links {
  QAction* play;
  QAction* circuit;
  QAction* exportModel;
  QAction* exportPage;
  QAction* exportGif;
  QAction* exportStrip;
  std::function<void(const Verdict::Remedy&)> applyRemedy;
  std::function<void()> trainToStay;
  /// The cases of a part of the data that have one true and one predicted class.
  std::function<void(const std::string& part, std::pair<int, int> confusion)> showCases;
};

}  // namespace kiln::ui
