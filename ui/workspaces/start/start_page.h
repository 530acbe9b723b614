#pragma once

#include <QWidget>

#include "engine/base/files.h"
#include "ui/document/recent.h"

class QCheckBox;

namespace kiln::ui {

class StartPage final : public QWidget {
  Q_OBJECT

 public:
  explicit StartPage(const Recent& recent);

 Q_SIGNALS:
  void openAsked(const QString& path);
  void trainAsked(const QString& path);
  void newAsked();
  void importAsked();
  void browseAsked(kiln::ui::Recent::Kind kind);

 private:
  QWidget* presetCard(const Path& preset);
  QWidget* recentCard(const Recent& recent, Recent::Kind kind);

  QCheckBox* published_;
};

}  // namespace kiln::ui
