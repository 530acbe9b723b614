#pragma once

#include <QWidget>

#include "engine/runs/run_records.h"
#include "ui/document/background.h"
#include "ui/document/devices.h"
#include "ui/document/recent.h"
#include "ui/workspaces/start/card_button.h"

class QLabel;

namespace kiln::ui {

/// A living picture, a place to drop files, the gallery, the presets and the recent runs.
class StartPage final : public QWidget {
  Q_OBJECT

 public:
  StartPage(const Recent& recent, const Devices& devices);

 Q_SIGNALS:
  void openAsked(const QString& path);
  void trainAsked(const QString& file);
  void newAsked();
  void browseAsked();

 protected:
  void showEvent(QShowEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  using Faces = std::vector<CardButton::Face>;

  QWidget* makeDropZone();
  QLayout* makeGallery();
  QLayout* makePresets();
  QWidget* makeRecentRuns();
  CardButton* makeCard(const QString& id, bool isTall);
  void readRuns();
  void showRuns(const Faces& faces);

  QWidget* picture_;
  QWidget* side_ = nullptr;
  QLabel* noRuns_;
  std::vector<CardButton*> shipped_;  // The gallery's, and then the presets'.
  std::vector<CardButton*> runs_;
  Background<Faces> shippedReader_;
  Background<Faces> runReader_;
};

}  // namespace kiln::ui
