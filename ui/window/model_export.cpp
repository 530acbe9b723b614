#include "ui/window/model_export.h"

#include "engine/base/text.h"
#include "engine/export/formats.h"
#include "engine/models/model_file.h"
#include "ui/plots/text.h"
#include "ui/widgets/save_dialog.h"

namespace kiln::ui {

ModelExport::ModelExport(const RunController& run, const PlayController& play, QWidget* window)
    : run_(run),
      play_(play),
      window_(window),
      writer_([this](const QString& message) { Q_EMIT finished(message, true); },
              [this](const std::string& failure) { Q_EMIT finished(sentence(failure), false); }) {}

void ModelExport::ask(bool neededOnly) {
  const PlayController::Subject subject = play_.subject();
  if (writer_.busy() || !subject.model) {
    Q_EMIT finished(writer_.busy() ? tr("The last export is still being written.")
                                   : tr("There is no model to export yet. Train one, or open a run or a model file."),
                    false);
    return;
  }
  const std::vector<ModelFormat> formats = familyOf(*subject.model).formats(*subject.model);
  std::vector<SaveFormat> offered;
  for (const ModelFormat format : formats) {
    const ModelFormatInfo& info = modelFormats.at(static_cast<size_t>(format));
    offered.push_back({info.label, info.suffix});
  }
  const QString name = QString::fromStdString(slug(play_.follows() ? run_.experiment().name : "", "model"));
  const auto choice =
      askWhereToSave(window_, tr("Export the %1").arg(subject.name), name, offered, {subject.model->source});
  if (!choice) return;
  writer_.requestStoppable([subject, file = choice->file, format = formats[choice->format], neededOnly,
                            open = play_.openCpu()](const std::stop_token& stop) {
    Device cpu = open();
    const Exported exported = exportModel(*subject.model, cpu, format, neededOnly, file.path(), {.stop = stop});
    file.write(exported.content);
    return tr("Wrote the %1, to %2: %3.")
        .arg(subject.name, QString::fromStdString(file.path()), QString::fromStdString(exported.about));
  });
}

}  // namespace kiln::ui
