#pragma once

#include <QObject>
#include <QStringList>

#include "engine/base/files.h"

namespace kiln::ui {

/// Where the window keeps its runs and sweeps, following the XDG rules.
Path userDataFolder();

/// The experiment files and run folders that were used last, kept between launches.
class Recent final : public QObject {
  Q_OBJECT

 public:
  enum class Kind : uint8_t { Experiment, Run };

  /// Newest first, without those that are gone.
  [[nodiscard]] static QStringList list(Kind kind);
  void add(Kind kind, const QString& path);

 Q_SIGNALS:
  void changed();
};

}  // namespace kiln::ui
