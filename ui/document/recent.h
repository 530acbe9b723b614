#pragma once

#include <QObject>
#include <QStringList>

namespace kiln::ui {

/// The experiment files and run folders that were used last, kept between launches.
class Recent final : public QObject {
  Q_OBJECT

 public:
  enum class Kind : uint8_t { Experiment, Run };

  static constexpr int kept = 12;

  /// Newest first, without those that are gone.
  [[nodiscard]] static QStringList list(Kind kind);
  void add(Kind kind, const QString& path);

 Q_SIGNALS:
  void changed();
};

}  // namespace kiln::ui
