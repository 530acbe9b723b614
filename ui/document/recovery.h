#pragma once

#include <QTimer>

#include <optional>

#include "engine/base/folder.h"
#include "ui/document/run_controller.h"

namespace kiln::ui {

/// Keeps what a crash would lose, the unsaved experiment and the place of the live run, in a locked folder of this
/// window's own. A folder whose lock is free was left by a crash.
class Recovery final : public QObject {
  Q_OBJECT

 public:
  struct Remains {
    Path folder;
    std::optional<Experiment> experiment;
    QString file;  ///< What the experiment was opened from.
    QString run;   ///< If it is still interrupted.
  };

  Recovery(Document& document, const RunController& run);
  /// A window that ends in order leaves nothing.
  ~Recovery() override;

  /// Leaves the unsaved changes for the next window, as a crash would.
  void keepForNextTime();

  /// The newest that has anything to offer. It stays until it is dropped.
  static std::optional<Remains> find();
  static void drop(const Remains& remains);

 private:
  void write();

  Document& document_;
  const RunController& run_;
  Path folder_;
  std::optional<Folder> held_;
  bool keeps_ = false;
  QTimer delay_;
};

}  // namespace kiln::ui
