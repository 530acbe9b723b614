#include "ui/window/model_export.h"

#include <QFileDialog>

#include "engine/base/text.h"
#include "engine/export/formats.h"
#include "engine/models/model_file.h"
#include "ui/plots/text.h"
#include "ui/widgets/widgets.h"

namespace kiln::ui {

ModelExport::ModelExport(const RunController& run, const PlayController& play, QWidget* window)
    : run_(run),
      play_(play),
      window_(window),
      writer_([this](const std::pair<QString, bool>& result) { Q_EMIT finished(result.first, result.second); }) {}

void ModelExport::ask(bool neededOnly) {
  const bool fromRun = play_.yieldsToRun();
  if (writer_.busy() || (!fromRun && !play_.world())) {
    Q_EMIT finished(writer_.busy() ? tr("The last export is still being written.")
                                   : tr("There is no model to export yet. Train one, or open a run or a model file."),
                    false);
    return;
  }
  const auto rule = fromRun ? nullptr : play_.world()->rule;
  std::map<QString, ModelFormat> formats;
  QStringList filters;
  for (const ModelFormatInfo& info : modelFormats) {
    const auto format = static_cast<ModelFormat>(&info - modelFormats.data());
    if (fromRun &&
        (run_.experiment().kind == ModelKind::Linoss ? format != ModelFormat::Html : format >= ModelFormat::Golly))
      continue;
    formats[filters.emplace_back(QString("%1 (*.%2)").arg(info.label, info.suffix))] = format;
  }
  QFileDialog dialog(window_, tr("Export the model"),
                     QString::fromStdString(slug(play_.follows() ? run_.experiment().name : "", "model")));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setNameFilters(filters);
  const auto follow = [&](const QString& filter) {
    dialog.setDefaultSuffix(modelFormats.at(static_cast<size_t>(formats.at(filter))).suffix);
  };
  connect(&dialog, &QFileDialog::filterSelected, this, follow);
  follow(filters.front());
  if (dialog.exec() != QDialog::Accepted) return;

  // A suffix that was typed counts for more than the filter.
  const QFileInfo file(dialog.selectedFiles().first());
  const auto* typed = std::ranges::find_if(
      modelFormats, [&](const ModelFormatInfo& info) { return file.suffix().toLower() == info.suffix; });
  const ModelFormat format = typed == modelFormats.end() ? formats.at(dialog.selectedNameFilter())
                                                         : static_cast<ModelFormat>(typed - modelFormats.begin());
  writer_.request([rule, folder = run_.folder(), format, neededOnly, path = file.filePath(),
                   open = play_.openCpu()]() -> std::pair<QString, bool> {
    try {
      Device cpu = open();
      const std::string written =
          exportModel(rule ? rule->toFile() : readModel(folder), cpu, format, neededOnly, path.toStdString());
      return {tr("Wrote %1: %2.").arg(path, QString::fromStdString(written)), true};
    } catch (const std::exception& error) {
      return {sentence(error.what()), false};
    }
  });
}

}  // namespace kiln::ui
