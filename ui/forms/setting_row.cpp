#include "ui/forms/setting_row.h"

#include "ui/widgets/widgets.h"

namespace kiln::ui {

SettingRow::SettingRow(const Field& field, const FieldEditor::Commit& commit)
    : key_(field.about.key),
      isEssential_(field.isEssential),
      editor_(field, commit),
      label_(named(styledLabel("plain"), editor_.widget->objectName() + ".label")),
      note_(named(styledLabel("problem"), editor_.widget->objectName() + ".note")) {
  label_->setBuddy(editor_.widget);
  setFocusProxy(editor_.widget);
  if (!editor_.isWide) label_->setFixedWidth(labelWidth);
  setLayout(
      column({editor_.isWide ? column({label_, editor_.widget}, 2) : row({label_, {editor_.widget, 1}}, 4), note_}, 2));
  note_->hide();
}

bool SettingRow::hasNote() const { return !note_->text().isEmpty(); }

void SettingRow::showValue(const Field& field, const std::optional<std::string>& usual, bool isAutomatic) {
  const auto text = [](const std::string& words) { return QString::fromStdString(words); };
  editor_.show(field);
  QString label = text(field.about.label);
  if (!field.unit.empty() && field.kind != Field::Kind::Integer) label += ", " + text(field.unit);
  if (field.isLive) label += "\u00a0↻";
  if (usual) label += "\u00a0•";
  label_->setText(label);
  setRole(label_, usual ? "changed" : "plain");
  searched_ = text(field.about.label + " " + field.about.key + " " + field.about.help);

  QStringList tip{text(field.about.help)};
  if (field.isLive) tip << tr("It can change in mid-run.");
  if (isAutomatic) tip << tr("It follows the task until you set it.");
  if (usual && field.kind != Field::Kind::File) tip << tr("The preset has %1.").arg(text(field.inWords(*usual)));
  setToolTip(QString("<p>%1</p><p><code>%2</code>: %3</p>")
                 .arg(tip.join(' ').toHtmlEscaped(), text(field.about.key), text(field.expectation())));
}

void SettingRow::showNote(const QString& text, bool isProblem) {
  setRole(note_, isProblem ? "problem" : "advice");
  note_->setText(text);
  note_->setVisible(!text.isEmpty());
}

}  // namespace kiln::ui
