#include "ui/widgets/save_dialog.h"

#include <QFileDialog>
#include <QMessageBox>
#include <QSettings>
#include <QStandardPaths>

#include "engine/base/error.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

QString exportFolder() {
  for (const QString& folder : {QSettings().value("export/folder").toString(),
                                QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation)}) {
    if (QFileInfo(folder).isDir()) return folder;
  }
  return QDir::homePath();
}

void rememberExportFolder(const QString& file) {
  QSettings().setValue("export/folder", QFileInfo(file).absolutePath());
}

std::optional<SaveChoice> askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                                         const std::vector<SaveFormat>& formats, const std::vector<Path>& inputs) {
  QStringList filters;
  for (const SaveFormat& format : formats) filters << QString("%1 (*.%2)").arg(format.label, format.suffix);
  QFileDialog dialog(parent, title, suggestion);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  // A native dialog would ask about the name as it was typed, which may not be the one that is written.
  dialog.setOption(QFileDialog::DontConfirmOverwrite);
  // GTK's dialog tells of a filter when it is picked, but has forgotten it once it has closed.
  QString picked;
  QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, [&](const QString& filter) {
    if (filters.contains(filter)) picked = filter;
  });
  if (dialog.exec() != QDialog::Accepted || dialog.selectedFiles().isEmpty()) return std::nullopt;
  if (filters.contains(dialog.selectedNameFilter())) picked = dialog.selectedNameFilter();

  QString file = dialog.selectedFiles().first();
  const QString typed = QFileInfo(file).suffix().toLower();
  size_t format = std::ranges::find(formats, typed, &SaveFormat::suffix) - formats.begin();
  if (format == formats.size()) format = std::max<qsizetype>(0, filters.indexOf(picked));
  if (typed.isEmpty()) file += "." + formats[format].suffix;
  try {
    SaveChoice choice{Destination(file.toStdString(), inputs), format};
    const QString question = QObject::tr("%1 exists already. Replace it?").arg(QFileInfo(file).fileName());
    if (QFileInfo::exists(file) &&
        ask(parent, title, question, QMessageBox::Yes | QMessageBox::Cancel) != QMessageBox::Yes)
      return std::nullopt;
    return choice;
  } catch (const InputError& error) {
    ask(parent, title, sentence(error.what()), QMessageBox::Cancel);
    return std::nullopt;
  }
}

}  // namespace kiln::ui
