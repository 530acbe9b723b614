#pragma once

#include <QScrollArea>

#include <functional>

#include "engine/data/settings.h"

class QFormLayout;

namespace kiln::ui {

/// Controls for some of the data settings, each named after its key. Where a setting goes by the data, its control
/// says what was found.
class ImportForm final : public QScrollArea {
  Q_OBJECT

 public:
  /// `changed` is called after the user has changed the settings, which must outlive the form.
  ImportForm(data::Settings& settings, const std::vector<std::string>& keys, std::function<void()> changed);

  /// Puts a control of the caller's first.
  void prepend(QWidget* control);
  void showRow(QWidget* control, bool visible);
  /// Shows the settings that apply, except for those in `hidden`.
  void refresh(data::Settings found, const std::vector<std::string>& hidden);
  [[nodiscard]] bool has(const std::string& key) const;

 private:
  struct Control {
    std::string key;
    QWidget* widget;
    std::function<void(const Field& field, const Field& found)> show;
  };

  Control choiceControl(const Field& field);
  Control numberControl(const Field& field);
  Control textControl(const Field& field);
  Control fileControl(const Field& field);
  void assign(const std::string& key, const FieldValue& value);

  data::Settings& settings_;
  std::function<void()> changed_;
  QFormLayout* form_;
  std::vector<Control> controls_;
};

}  // namespace kiln::ui
